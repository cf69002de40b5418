// RUN: %dump-ir %s -cl-std=CL2.0 | FileCheck %s --implicit-check-not=unsupported

// CHECK-LABEL: kernel open{{$}}
// CHECK: assuming sub-groups are runs of consecutive linear local ids
// CHECK: %[[SIZE:.*]] = sub-group-size
// CHECK: urem i32 {{.*}}, %[[SIZE]]
// CHECK: sub-group-barrier local{{ +}};
// CHECK: udiv i32 {{.*}}, %[[SIZE]]
kernel void open(local int *s) {
  s[get_sub_group_local_id()] = 1;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  s[get_sub_group_id()] = 2;
}

// CHECK-LABEL: kernel intel{{$}}
// CHECK: assuming sub-groups are runs of 16 consecutive
// CHECK: store @p, 16
__attribute__((intel_reqd_sub_group_size(16))) kernel void intel(global int *p) {
  *p = get_max_sub_group_size();
}

// CHECK-LABEL: kernel qualcomm{{$}}
// CHECK: store @p, 64
__attribute__((qcom_reqd_sub_group_size("half"))) kernel void qualcomm(global int *p) {
  *p = get_max_sub_group_size();
}

// CHECK-LABEL: kernel collectives{{$}}
// CHECK: collective reduce fadd warp
// CHECK: collective exclusive-scan umax group
// CHECK: collective broadcast warp {{.*}} $n, 3
// CHECK: collective shuffle unsynchronised warp
// CHECK: collective reduce smin unsynchronised warp
// CHECK: collective reduce umax group
kernel void collectives(global int *p, int n) {
  p[0] = sub_group_reduce_add((float)n);
  p[1] = work_group_scan_exclusive_max((uint)n);
  p[2] = sub_group_broadcast(n, 3);
  p[3] = sub_group_shuffle_xor(n, 1);
  p[4] = sub_group_non_uniform_reduce_min(n);
  p[5] = work_group_any(n);
}

// CHECK-LABEL: kernel blocks{{$}}
// CHECK: collective broadcast
// CHECK-COUNT-2: load i32
// CHECK: collective broadcast
// CHECK-COUNT-2: store
kernel void blocks(global uint *to, global const uint *from) {
  intel_sub_group_block_write2(to, intel_sub_group_block_read2(from));
}

// CHECK-LABEL: kernel scoped{{$}}
// CHECK: atomic add warp relaxed
// CHECK: fence device release global
// CHECK-NEXT: sub-group-barrier global
// CHECK-NEXT: fence device acquire global
kernel void scoped(global atomic_int *p) {
  atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_sub_group);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
}

void mark(int *p) {
  if (to_global(p))
    *p = 1;
  if (to_local(p))
    *p = 2;
}

// CHECK-LABEL: kernel spaces{{$}}
// CHECK-NOT: opaque
// CHECK: store @g, 1
// CHECK-NOT: store @g
// CHECK: store @s, 2
// CHECK-NOT: store
kernel void spaces(global int *g, local int *s) {
  mark(g);
  mark(s);
}
