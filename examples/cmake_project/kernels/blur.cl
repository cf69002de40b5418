/*!
[test]
kernel_name: blur
global_size: 4
local_size: 4
arg_in:  data buffer float[] 0 2 4 6
arg_out: data buffer float[] 1 3 5 3
!*/

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void blur(global float *data) {
  local float tile[4];
  const size_t self = get_local_id(0);
  tile[self] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = (tile[self] + tile[(self + 1) % 4]) / 2;
}
