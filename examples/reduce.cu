// Sums each block's part of a buffer, for any number of blocks and any n:
//   lockstep verify examples/reduce.cu --block 256 --size in=n

constexpr unsigned threads = 256;

__global__ void reduce(const float *in, float *out, unsigned n) {
  __shared__ float partial[threads];
  const unsigned self = threadIdx.x;
  const size_t index = size_t{blockIdx.x} * threads + self;

  partial[self] = index < n ? in[index] : 0.0f;
  __syncthreads();

  for (unsigned half = threads / 2; half > 0; half /= 2) {
    if (self < half)
      partial[self] += partial[self + half];
    __syncthreads();
  }

  if (self == 0)
    out[blockIdx.x] = partial[0];
}
