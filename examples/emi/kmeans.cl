/*!
[test]
kernel_name: assign
global_size: 256
local_size: 64
arg_in:  points buffer float4[250] random
arg_in:  count uint 250
arg_in:  centres buffer float4[6] random
arg_in:  clusters uint 6
arg_out: nearest buffer uint[250]
arg_in:  sizes buffer uint[6] repeat 0
arg_out: sizes buffer uint[6]
!*/

float squared_distance(float4 a, float4 b) {
  const float4 square = (a - b) * (a - b);
  return square.x + square.y + square.z + square.w;
}

// The step of k-means that gives each point to its nearest centre.
kernel void assign(global const float4 *points, uint count, constant float4 *centres, uint clusters,
                   global uint *nearest, global uint *sizes) {
  const uint index = get_global_id(0);
  if (index >= count)
    return;
  const float4 point = points[index];
  float least = FLT_MAX;
  uint chosen = 0;
  for (uint cluster = 0; cluster < clusters; ++cluster) {
    const float away = squared_distance(point, centres[cluster]);
    if (away < least) {
      least = away;
      chosen = cluster;
    }
  }
  nearest[index] = chosen;
  atomic_inc(&sizes[chosen % clusters]);
}
