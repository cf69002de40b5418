// Races that show only for some contents of the buffers.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 2 --checks race | FileCheck %s

// CHECK-LABEL: transposed_product: defect
// CHECK: race on y[
// CHECK: memory: {{.*}}rows[*] = {{[0-9]+}}, {{[0-9]+}}, {{[0-9]+}}, ...; columns[*] = {{[01]}}
kernel void transposed_product(global const int *rows, global const int *columns,
                               global const float *values, global const float *x, global float *y) {
  const int row = get_global_id(0);
  for (int i = rows[row]; i < rows[row + 1]; ++i)
    y[columns[i]] += values[i] * x[row];
}

// Offsets that go backwards would show this too, but ordinary ones do.
// CHECK-LABEL: row_end_included: defect
// CHECK: memory: {{.*}}rows[*] = {{[0-9]+}}, {{[0-9]+}}, {{[0-9]+}}, ...
kernel void row_end_included(global const int *rows, global int *owner) {
  const int row = get_global_id(0);
  for (int i = rows[row]; i <= rows[row + 1]; ++i)
    owner[i] = row;
}

// A vertex of this level must have a neighbour that is unvisited, and that another one reads.
// CHECK-LABEL: next_level: defect
// CHECK: race on levels[
kernel void next_level(global uint *levels, global const uint *rows, global const uint *edges) {
  for (uint v = get_global_id(0) * 4; v < get_global_id(0) * 4 + 4; ++v)
    if (levels[v] == 1000)
      for (uint e = rows[v]; e < rows[v + 1]; ++e)
        if (levels[edges[e]] == UINT_MAX)
          levels[edges[e]] = 1001;
}

// The race is in the second round, which the first must have filled the queue for.
// CHECK-LABEL: second_round: defect
// CHECK: race on cost[
kernel void second_round(global uint *cost, global const uint *rows, global const uint *edges) {
  local uint queue[64], length;
  const uint t = get_local_id(0);
  if (get_group_id(0) != 0)
    return;
  if (t == 0) {
    length = 0;
    for (uint e = rows[0]; e < rows[1] && length < 64; ++e)
      if (atomic_min(&cost[edges[e]], 1) > 1)
        queue[length++] = edges[e];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (t < length)
    for (uint e = rows[queue[t]]; e < rows[queue[t] + 1]; ++e)
      atomic_min(&cost[edges[e]], cost[queue[t]] + 1);
}

// CHECK-LABEL: histogram_of_marked: defect
// CHECK: race on bins[
kernel void histogram_of_marked(global const int *marks, global const uchar *keys,
                                global uint *bins) {
  local int marked[64];
  const int t = get_local_id(0);
  marked[t] = marks[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (marked[63 - t] == 0x5eed)
    bins[keys[get_global_id(0)]] += 1;
}

// CHECK-LABEL: counted_atomically: verified
kernel void counted_atomically(global const uchar *keys, global uint *bins) {
  atomic_inc(&bins[keys[get_global_id(0)]]);
}

// Small bytes would make floats whose squares are all zero.
// CHECK-LABEL: untyped: defect
// CHECK: bytes[*] = 1, 2, 3, ... as 32-bit floats
// CHECK: raw[*] = 2, 3, 4, ... as 32-bit integers
kernel void untyped(global const char *bytes, global const void *raw, global float *out) {
  const float x = ((global const float *)bytes)[get_global_id(0)];
  out[0] = x * x * ((global const int *)raw)[0];
}
