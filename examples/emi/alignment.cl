/*!
[test]
kernel_name: align
global_size: 64
local_size: 16
arg_in:  first buffer uchar[4][16] random 0 3
arg_in:  second buffer uchar[4][16] random 0 3
arg_in:  gap short 2
arg_out: scores buffer short[4][16]
!*/

#define LENGTH 16

short best_of(short a, short b, short c) { return max(a, max(b, c)); }

// Needleman and Wunsch's alignment, a pair of sequences for each group, diagonal by diagonal.
kernel void align(global const uchar *first, global const uchar *second, short gap,
                  global short *scores) {
  local short table[LENGTH + 1][LENGTH + 1];
  const int row = get_local_id(0) + 1, start = get_group_id(0) * LENGTH;
  table[row][0] = table[0][row] = -gap * row;
  if (row == 1)
    table[0][0] = 0;
  for (int diagonal = 2; diagonal <= 2 * LENGTH; ++diagonal) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int column = diagonal - row;
    if (column >= 1 && column <= LENGTH) {
      const short match = first[start + row - 1] == second[start + column - 1] ? 3 : -1;
      table[row][column] = best_of(table[row - 1][column - 1] + match, table[row - 1][column] - gap,
                                   table[row][column - 1] - gap);
    }
  }
  scores[start + row - 1] = table[row][LENGTH];
}
