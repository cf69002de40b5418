/*!
[test]
kernel_name: histogram
global_size: 128
local_size: 32
arg_in:  pixels buffer uchar[2000] random
arg_in:  count uint 2000
arg_in:  bins buffer uint[64] repeat 0
arg_out: bins buffer uint[64]
!*/

#define BINS 64

// Each group counts in local memory, and then adds its counts to the whole.
kernel void histogram(global const uchar *pixels, uint count, global uint *bins) {
  local uint own[BINS];
  const uint thread = get_local_id(0), threads = get_local_size(0);
  for (uint bin = thread; bin < BINS; bin += threads)
    own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint index = get_global_id(0); index < count; index += get_global_size(0))
    atomic_inc(&own[pixels[index] / (256 / BINS)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = thread; bin < BINS; bin += threads)
    if (own[bin] != 0)
      atomic_add(&bins[bin], own[bin]);
}
