// RUN: %exits 2 %lockstep verify %s --block 32 | FileCheck %s
// RUN: %exits 2 %lockstep verify %s --arg n=many | FileCheck %s
// RUN: %exits 2 %lockstep verify %s --arg n=5000000000 | FileCheck %s
// RUN: %exits 2 %lockstep verify %s --assume 'n > 4' --assume 'n < 2' | FileCheck %s
// RUN: %exits 2 %lockstep verify %s --assume 'n > 4' --arg n=2 | FileCheck %s
// CHECK-NOT: internal error
// CHECK: fill: error: {{.+}}
// CHECK-NOT: internal error

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void fill(global int *out, int n) { out[get_global_id(0)] = n; }
