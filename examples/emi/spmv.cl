/*!
[test]
kernel_name: spmv
global_size: 128
local_size: 32
arg_in:  lengths buffer uint[128] random 0 8
arg_in:  columns buffer uint[8][128] random 0 127
arg_in:  values buffer float[8][128] random -1 1
arg_in:  x buffer float[128] random
arg_out: y buffer float[128]
!*/

// A sparse matrix times a vector. Entry k of every row is stored before entry k + 1 of any.
kernel void spmv(global const uint *lengths, global const uint *columns, global const float *values,
                 global const float *x, global float *y) {
  const uint row = get_global_id(0), rows = get_global_size(0);
  const uint length = min(lengths[row], 8U);
  float sum = 0;
  for (uint k = 0; k < length; ++k) {
    const uint entry = k * rows + row;
    sum += values[entry] * x[columns[entry] % rows];
  }
  y[row] = sum;
}
