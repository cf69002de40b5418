/*!
[test]
name: one sum for each block
kernel_name: block_sum<int>
grid_size: 4
block_size: 64
shared_bytes: 256
variable_in:  scale int 1
variable_in:  blocks_done uint 0
arg_in:       in buffer int[256] range
arg_out:      out buffer int[] 2016 6112 10208 14304
variable_out: blocks_done uint 4

[test]
name: floats, scaled
kernel_name: block_sum<float>
grid_size: 100
block_size: 256
shared_bytes: 1024
variable_in: scale int 2
arg_in:  in buffer float[100][256] repeat 0.1
arg_out: out buffer float[100] repeat 51.2 tolerance 1e-6 relative
!*/

__constant__ int scale;
__device__ unsigned blocks_done;

// The size of a block is a power of two.
template <class T> __global__ void block_sum(const T *in, T *out) {
  extern __shared__ __align__(8) char memory[];
  T *sums = reinterpret_cast<T *>(memory);
  unsigned t = threadIdx.x;
  sums[t] = in[blockIdx.x * blockDim.x + t];
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half)
      sums[t] += sums[t + half];
  }
  if (t == 0) {
    out[blockIdx.x] = sums[0] * scale;
    atomicAdd(&blocks_done, 1);
  }
}
