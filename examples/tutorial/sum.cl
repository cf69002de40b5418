// Adds the sum of each group's 64 values to its total.
kernel void sum(global const int *values, global int *totals) {
  local int part[64];
  const size_t self = get_local_id(0);
  part[self] = values[get_global_id(0)];
  for (size_t step = 32; step > 0; step /= 2) {
    // barrier(CLK_LOCAL_MEM_FENCE);
    if (self < step)
      part[self] += part[self + step];
  }
  if (self == 0)
    totals[get_group_id(0)] += part[0];
}
