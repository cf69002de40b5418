// RUN: %dump-ir %s | FileCheck %s

// CHECK-LABEL: kernel ids{{$}}
// CHECK: store @p, 1
// CHECK: select i64 {{.*}}, group-id.z, 0
// CHECK: group-id.y
// CHECK: group-id.x
kernel void ids(global ulong *p, uint d) {
  p[0] = get_local_size(3);
  p[1] = get_group_id(d);
}

// CHECK-LABEL: kernel flags{{$}}
// CHECK: barrier local global
// CHECK: barrier %{{[0-9]+}}, %
// CHECK-NEXT: fence group release local
kernel void flags(int n) {
  const cl_mem_fence_flags both = CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE;
  barrier(both);
  barrier(n);
  write_mem_fence(CLK_LOCAL_MEM_FENCE);
}

// CHECK-LABEL: kernel atomics{{$}}
// CHECK: atomic umin device relaxed
// CHECK-NEXT: atomic compare-exchange device relaxed i32 @u, 3, 2
// CHECK-NEXT: atomic smax group release
// CHECK-NEXT: [[OLD:%[0-9]+]] = load device acquire local global
// CHECK-NEXT: atomic compare-exchange device acquire-release local global i32 @a, 5, [[OLD]]
kernel void atomics(global uint *u, global atomic_int *a) {
  atomic_min(u, 1);
  atomic_cmpxchg(u, 2, 3);
  atomic_fetch_max_explicit(a, 4, memory_order_release, memory_scope_work_group);
  int expected = atomic_load(a);
  atomic_compare_exchange_strong(a, &expected, 5);
}

// CHECK-LABEL: kernel copies{{$}}
// CHECK: object @tile: local argument
// CHECK: [[IN:%[0-9]+]] = async-copy [16] i64 @tile, @p, 4, 1, 1, 0
// CHECK-NEXT: [[OUT:%[0-9]+]] = async-copy [16] i64 @p, @tile, 4, 2, 1, 0
// CHECK-NEXT: async-wait [[IN]]
// CHECK-NEXT: async-wait [[OUT]]
kernel void copies(global float3 *p, local float3 *tile) {
  event_t events[2];
  events[0] = async_work_group_copy(tile, p, 4, 0);
  events[1] = async_work_group_strided_copy(p, tile, 4, 2, 0);
  wait_group_events(2, events);
}

// CHECK-LABEL: kernel results{{$}}
// CHECK-NOT: private
// CHECK: assuming the operands of mul24
// CHECK: math cos
// CHECK: math sin
// CHECK: float-to-unsigned up i8
// CHECK: mul i32 $n, 2
kernel void results(global float *p, global uchar *c, float x, int n) {
  float cosine;
  p[0] = sincos(x, &cosine) + cosine;
  c[0] = convert_uchar_sat(n);
  c[1] = convert_uchar_rtp(x);
  c[2] = mad24(n, 2, 1);
}

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
// CHECK-LABEL: kernel images{{$}}
// CHECK: parameter $in.width
// CHECK: object @in: global image
// CHECK: smin i32 $at.x
// CHECK-COUNT-4: load f32
// CHECK: opaque {{.*}} pure f32 @in
// CHECK: pointer @out
// CHECK-COUNT-4: store
kernel void images(read_only image2d_t in, write_only image2d_t out, int2 at, float2 between) {
  write_imagef(out, at, read_imagef(in, edge, at).x + read_imagef(in, edge, between).x);
}

// CHECK-LABEL: kernel collective{{$}}
// CHECK-NEXT: required block 8, 4, 1
// CHECK: collective reduce add group
kernel __attribute__((reqd_work_group_size(8, 4, 1))) void collective(global int *p) {
  *p = work_group_reduce_add(1);
}
