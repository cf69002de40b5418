#define TILE 16

kernel void multiply(global const float *a, global const float *b, global float *c, int n) {
  local float left[TILE][TILE], right[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int base = 0; base < n; base += TILE) {
    left[y][x] = a[row * n + base + x];
    right[y][x] = b[(base + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k)
      sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

kernel void reduce(global const float *a, global float *sums) {
  local float partial[256];
  const uint t = get_local_id(0);
  partial[t] = a[get_global_id(0)];
  for (uint step = 128; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < step)
      partial[t] += partial[t + step];
  }
  if (t == 0)
    sums[get_group_id(0)] = partial[0];
}

kernel void histogram(global const uint *a, global uint *bins) {
  atomic_inc(&bins[a[get_global_id(0)] & 255]);
}

kernel void collatz(global uint *steps) {
  uint count = 0;
  for (ulong x = get_global_id(0) + 1; x != 1; ++count)
    x = x & 1 ? 3 * x + 1 : x / 2;
  steps[get_global_id(0)] = count;
}
