/*!
[test]
kernel_name: hotspot
global_size: 32 32
local_size: 8 8
arg_in:  power buffer float[32][32] random 0 0.5
arg_in:  before buffer float[32][32] random 300 340
arg_in:  steps int 3
arg_out: after buffer float[32][32]
!*/

#define SIDE 8

float flow(float from, float to) { return 0.1f * (from - to); }

// Some steps of a chip's temperature. No heat leaves a group's tile.
kernel void hotspot(global const float *power, global const float *before, int steps,
                    global float *after) {
  local float tile[SIDE][SIDE];
  const int x = get_local_id(0), y = get_local_id(1);
  const int cell = get_global_id(1) * get_global_size(0) + get_global_id(0);
  float heat = before[cell];
  for (int time = 0; time < steps; ++time) {
    tile[y][x] = heat;
    barrier(CLK_LOCAL_MEM_FENCE);
    float gain = power[cell] + 0.01f * (293 - heat);
    gain += flow(tile[y][max(x - 1, 0)], heat) + flow(tile[y][min(x + 1, SIDE - 1)], heat);
    gain += flow(tile[max(y - 1, 0)][x], heat) + flow(tile[min(y + 1, SIDE - 1)][x], heat);
    heat += gain;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  after[cell] = heat;
}
