/*!
[test]
kernel_name: bfs
global_size: 256
local_size: 64
arg_in:  neighbours buffer uint[256][4] random 0 255
arg_in:  levels buffer int[256] random -6 2
arg_in:  level int 2
arg_out: next buffer int[256]
arg_in:  reached buffer uint[1] 0
arg_out: reached buffer uint[1]
!*/

#define DEGREE 4

// One step of a breadth-first search, bottom up: a vertex with no level looks for a parent.
kernel void bfs(global const uint *neighbours, global const int *levels, int level, global int *next,
                global uint *reached) {
  const uint vertex = get_global_id(0);
  int own = levels[vertex];
  if (own < 0) {
    for (uint edge = 0; edge < DEGREE; ++edge) {
      const uint other = neighbours[vertex * DEGREE + edge] % get_global_size(0);
      if (levels[other] != level)
        continue;
      own = level + 1;
      atomic_inc(reached);
      break;
    }
  }
  next[vertex] = own;
}
