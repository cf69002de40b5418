// An inferred condition can hold. Here a limit on the block's width would contradict its layout.
// RUN: %exits 3 %lockstep verify %s --format json > %t
// RUN: python3 -c "import json, subprocess, sys; \
// RUN:   found = json.load(open(sys.argv[3]))['kernels'][0]['precondition']; \
// RUN:   sys.exit(subprocess.call([sys.argv[1], 'verify', sys.argv[2], '--assume', found]))" %lockstep %s %t

kernel void turn(global const float *in, global float *out, local float *tile, int w, int h) {
  const int side = get_local_size(0);
  const int x = get_local_id(0);
  const int y = 4 * get_local_id(1);
  int column = get_global_id(0);
  int row = get_group_id(1) * side + y;
  if (column < w)
    for (int k = 0; k < min(4, h - row); ++k)
      tile[(y + k) * (side + 1) + x] = in[(row + k) * w + column];
  barrier(CLK_LOCAL_MEM_FENCE);
  column = get_group_id(1) * side + x;
  row = get_group_id(0) * side + y;
  if (column < h)
    for (int k = 0; k < min(4, w - row); ++k)
      out[(row + k) * h + column] = tile[x * (side + 1) + y + k];
}
