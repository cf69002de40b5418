// An inclusive prefix sum within each work-group. It needs no options:
//   lockstep verify examples/scan.cl

#define GROUP 256

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void scan(global const float *in, global float *out) {
  local float sums[GROUP];
  const uint self = get_local_id(0);

  sums[self] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint step = 1; step < GROUP; step *= 2) {
    const float before = self >= step ? sums[self - step] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[self] += before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  out[get_global_id(0)] = sums[self];
}
