/*!
[test]
kernel_name: stencil
global_size: 16 16
local_size: 8 4
arg_in:  in buffer float[8][16][16] random
arg_in:  out buffer float[8][16][16] repeat 0
arg_in:  depth int 8
arg_out: out buffer float[8][16][16]
!*/

// One Jacobi sweep of the heat equation. Each thread walks up a column.
kernel void stencil(global const float *in, global float *out, int depth) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int width = get_global_size(0), height = get_global_size(1);
  if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
    return;
  const int plane = width * height;
  int cell = plane + y * width + x;
  float below = in[cell - plane], here = in[cell];
  for (int z = 1; z < depth - 1; ++z, cell += plane) {
    const float above = in[cell + plane];
    const float around = in[cell - 1] + in[cell + 1] + in[cell - width] + in[cell + width];
    out[cell] = 0.25f * here + 0.125f * (around + above + below);
    below = here;
    here = above;
  }
}
