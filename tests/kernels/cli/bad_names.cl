// DEFINE: %{refuses} = %exits 2 %lockstep verify %s %S/Inputs/good.cl
// RUN: %{refuses} --kernel fil > %t 2>&1
// RUN: %{refuses} --arg widht=4 >> %t 2>&1
// RUN: %{refuses} --kernel good --arg width=4 >> %t 2>&1
// RUN: %{refuses} --size ou=4 >> %t 2>&1
// RUN: %{refuses} --size out=widht >> %t 2>&1
// RUN: %{refuses} --assume 'widht > 0' >> %t 2>&1
// RUN: %{refuses} --shared-bytes 64 >> %t 2>&1
// RUN: %{refuses} --size out=-1 >> %t 2>&1
// RUN: %{refuses} --kernel fill --size 'out=width*0.5' >> %t 2>&1
// RUN: FileCheck %s --implicit-check-not=verified < %t
// CHECK: error: --kernel: no kernel is named 'fil' (kernels: fill, good)
// CHECK: error: --arg: no scalar argument is named 'widht' (scalar arguments: value, width)
// CHECK: error: --arg: no scalar argument is named 'width' (scalar arguments: value)
// CHECK: error: --size: no pointer argument is named 'ou' (pointer arguments: out)
// CHECK: error: --size: the length of 'out' fits no kernel: {{.*}}widht
// CHECK: error: --assume: 'widht > 0' fits no kernel
// CHECK: error: --shared-bytes: no kernel uses {{.*}} with --size
// CHECK-COUNT-3: --size: the length of 'out' must have an integer type and not be negative

// A name need only be in one kernel of the run.
// RUN: %lockstep verify %s %S/Inputs/good.cl --arg width=4 --assume 'value > 0'
// RUN: %lockstep verify %s --block 4 --grid 1 --arg width=8 --size 'out=(int)(width*0.5)'

kernel void fill(global int *out, int width) { out[get_global_id(0)] = width; }
