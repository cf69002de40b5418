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

kernel void stencil(global const float *a, global float *b, int n) {
  const int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
    b[at] = a[at];
  else
    b[at] = 0.5f * a[at] + 0.125f * (a[at - 1] + a[at + 1] + a[at - n] + a[at + n]);
}

kernel void local_histogram(global const uint *a, global uint *bins) {
  local uint counts[256];
  const uint t = get_local_id(0);
  counts[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&counts[a[get_global_id(0)] & 255]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[t], counts[t]);
}

kernel void transpose(global const float *a, global float *b, int n) {
  b[get_global_id(0) * n + get_global_id(1)] = a[get_global_id(1) * n + get_global_id(0)];
}

kernel void attract(global const float4 *bodies, global float4 *forces, int n) {
  const float4 own = bodies[get_global_id(0)];
  float4 force = 0;
  for (int i = 0; i < n; ++i) {
    const float4 way = bodies[i] - own;
    const float closeness = rsqrt(way.x * way.x + way.y * way.y + way.z * way.z + 0.01f);
    force += way * (closeness * closeness * closeness);
  }
  forces[get_global_id(0)] = force;
}

kernel void sort_runs(global uint *a) {
  uint own[8];
  global uint *run = a + 8 * get_global_id(0);
  for (int i = 0; i < 8; ++i) {
    const uint key = run[i] * 2654435761u;
    int j = i;
    for (; j > 0 && own[j - 1] > key; --j)
      own[j] = own[j - 1];
    own[j] = key;
  }
  for (int i = 0; i < 8; ++i)
    run[i] = own[i];
}
