/*!
[test]
kernel_name: pathfinder
global_size: 128
local_size: 32
arg_in:  wall buffer uchar[12][128] random 0 9
arg_in:  rows int 12
arg_in:  costs local uint[32]
arg_out: best buffer uint[128]
!*/

// The cheapest path down a strip of a wall, which may move one column at each row.
kernel void pathfinder(global const uchar *wall, int rows, local uint *costs, global uint *best) {
  const int x = get_local_id(0), last = get_local_size(0) - 1;
  const int column = get_global_id(0), columns = get_global_size(0);
  uint cost = wall[column];
  for (int row = 1; row < rows; ++row) {
    costs[x] = cost;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x > 0)
      cost = min(cost, costs[x - 1]);
    if (x < last)
      cost = min(cost, costs[x + 1]);
    cost += wall[row * columns + column];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  best[column] = cost;
}
