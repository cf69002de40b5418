// Each kernel counts the elements in which a product differs from that of plain loops.
// RUN: %lockstep run %s -- -arch=sm_90
/*!
[config]
global_size: 32
block_size: 32
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 0

[test]
kernel_name: halves
[test]
kernel_name: tall_halves
[test]
kernel_name: wide_bfloats
[test]
kernel_name: bytes
[test]
kernel_name: doubles
[test]
kernel_name: tensor_floats
[test]
kernel_name: assembly
!*/
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

__device__ int first(int row, int column) { return (row * 7 + column * 3) % 11 - 5; }
__device__ int second(int row, int column) { return (row * 5 + column * 2) % 7 - 3; }

__device__ int product(int row, int column, int length) {
  int sum = 0;
  for (int k = 0; k < length; ++k)
    sum += first(row, k) * second(k, column);
  return sum;
}

constexpr int side = 32;

template <class Layout, class T>
__device__ void fill(T *matrix, int (*element)(int, int)) {
  for (int i = 0; i < side; ++i)
    matrix[i * side + threadIdx.x] = float(
        std::is_same_v<Layout, row_major> ? element(i, threadIdx.x) : element(threadIdx.x, i));
  __syncwarp();
}

template <class T, class Sum, int M, int N, int K, class LayoutA, class LayoutB, class Factor = T>
__device__ void tile(int *wrong) {
  __shared__ __align__(32) T a[side * side], b[side * side];
  __shared__ __align__(32) Sum c[side * side];
  fill<LayoutA>(a, first);
  fill<LayoutB>(b, second);
  fill<col_major>(c, second);
  fragment<matrix_a, M, N, K, Factor, LayoutA> left;
  fragment<matrix_b, M, N, K, Factor, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(left, a, side);
  load_matrix_sync(right, b, side);
  load_matrix_sync(sum, c, side, mem_col_major);
  mma_sync(sum, left, right, sum);
  __syncwarp();
  store_matrix_sync(c, sum, side, mem_row_major);
  __syncwarp();
  for (int row = 0, column = threadIdx.x; row < M && column < N; ++row)
    atomicAdd(wrong, int(c[row * side + column]) != product(row, column, K) + second(row, column));
}

__global__ void halves(int *wrong) {
  tile<half, float, 16, 16, 16, row_major, col_major>(wrong);
}
__global__ void tall_halves(int *wrong) {
  tile<half, half, 32, 8, 16, col_major, row_major>(wrong);
}
__global__ void wide_bfloats(int *wrong) {
  tile<nv_bfloat16, float, 8, 32, 16, row_major, row_major>(wrong);
}
__global__ void bytes(int *wrong) {
  tile<signed char, int, 16, 16, 16, col_major, col_major>(wrong);
}
__global__ void doubles(int *wrong) {
  tile<double, double, 8, 8, 4, row_major, col_major>(wrong);
}
__global__ void tensor_floats(int *wrong) {
  tile<float, float, 16, 16, 8, row_major, row_major, precision::tf32>(wrong);
}

__global__ void assembly(int *wrong) {
  __shared__ __align__(16) half a[side * side], b[side * side], c[16 * 8];
  fill<row_major>(a, first);
  fill<row_major>(b, second);
  const int lane = threadIdx.x;
  unsigned left[4], right[2], sum[2] = {0, 0};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
               : "l"(a + lane % 16 * side + lane / 16 * 8));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
               : "=r"(right[0]), "=r"(right[1])
               : "l"(b + lane * side));
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, "
               "{%6, %7}, {%0, %1};"
               : "+r"(sum[0]), "+r"(sum[1])
               : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
  // PTX says which elements a lane has.
  const half own = __ushort_as_half(sum[1] >> 16);
  atomicAdd(wrong, int(own) != product(lane / 4 + 8, lane % 4 * 2 + 1, 16));
  asm volatile("stmatrix.sync.aligned.m8n8.x2.b16 [%0], {%1, %2};" ::"l"(c + lane % 16 * 8),
               "r"(sum[0]), "r"(sum[1]));
  __syncwarp();
  for (int i = lane; i < 16 * 8; i += 32)
    atomicAdd(wrong, int(c[i]) != product(i / 8, i % 8, 16));
}
