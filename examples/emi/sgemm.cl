/*!
[test]
kernel_name: sgemm
global_size: 32 32
local_size: 8 8
arg_in:  a buffer float[32][32] random -1 1
arg_in:  b buffer float[32][32] random -1 1
arg_in:  c buffer float[32][32] random -1 1
arg_in:  n int 32
arg_in:  beta float 0.5
arg_out: c buffer float[32][32]
!*/

#define TILE 8

// c = a * b + beta * c, through tiles in local memory.
kernel void sgemm(global const float *a, global const float *b, global float *c, int n, float beta) {
  local float left[TILE][TILE], right[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k)
      sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum + beta * c[row * n + column];
}
