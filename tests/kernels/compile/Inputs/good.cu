__global__ void fill(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[0] = tile[out[1]];
}
