// A length that is computed in 64 bits is taken not to wrap.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s
// RUN: %exits 3 %lockstep verify %s --kernel guarded --strict-overflow | FileCheck %s --check-prefix=STRICT
// STRICT: out-of-bounds write of out

#define WRITE(name, guard)                                                                         \
  __global__ void name(float *out, size_t rows, size_t columns) {                                  \
    const size_t i = blockIdx.x * blockDim.x + threadIdx.x;                                        \
    if (guard)                                                                                     \
      out[i] = 1;                                                                                  \
  }

// CHECK: guarded [{{.*}}]: verified
// CHECK-NEXT: out has rows * 4 bytes
// CHECK-NEXT: the host computes the bytes of out without a wrap
WRITE(guarded, i < rows)
// CHECK: product [{{.*}}]: verified
// CHECK-NEXT: out has rows * columns * 4 bytes
WRITE(product, i < rows * columns)
// CHECK: oneMore [{{.*}}]: verified
WRITE(oneMore, i <= rows)
// CHECK: offByOne [{{.*}}]: {{defect|unknown}}
// CHECK: out-of-bounds write of out
WRITE(offByOne, i <= rows)
void lengths(size_t rows, size_t columns) {
  float *a, *b, *c;
  cudaMalloc(&a, rows * sizeof(float));
  guarded<<<100, 256>>>(a, rows, 1);
  offByOne<<<100, 256>>>(a, rows, 1);
  cudaMalloc(&b, rows * columns * sizeof(float));
  product<<<100, 256>>>(b, rows, columns);
  cudaMalloc(&c, (rows + 1) * sizeof(float));
  oneMore<<<100, 256>>>(c, rows, 1);
}
