// RUN: %dump-ir %s | FileCheck %s

kernel void ids(global ulong *p, uint d) {
  p[0] = get_local_size(3);
  p[1] = get_group_id(d);
}

kernel void flags(int n) {
  const cl_mem_fence_flags both = CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE;
  barrier(both);
  barrier(n);
  write_mem_fence(CLK_LOCAL_MEM_FENCE);
}

kernel void atomics(global uint *u, global atomic_int *a) {
  atomic_min(u, 1);
  atomic_cmpxchg(u, 2, 3);
  atomic_fetch_max_explicit(a, 4, memory_order_release, memory_scope_work_group);
  int expected = atomic_load(a);
  atomic_compare_exchange_strong(a, &expected, 5);
}

kernel void copies(global float3 *p, local float3 *tile) {
  event_t events[2];
  events[0] = async_work_group_copy(tile, p, 4, 0);
  events[1] = async_work_group_strided_copy(p, tile, 4, 2, 0);
  wait_group_events(2, events);
}

kernel void results(global float *p, global uchar *c, float x, int n) {
  float cosine;
  p[0] = sincos(x, &cosine) + cosine;
  c[0] = convert_uchar_sat(n);
  c[1] = convert_uchar_rtp(x);
  c[2] = mad24(n, 2, 1);
}

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void images(read_only image2d_t in, write_only image2d_t out, int2 at, float2 between) {
  write_imagef(out, at, read_imagef(in, edge, at).x + read_imagef(in, edge, between).x);
}

kernel __attribute__((reqd_work_group_size(8, 4, 1))) void collective(global int *p) {
  *p = work_group_reduce_add(1);
}
