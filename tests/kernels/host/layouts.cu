// What only the host's compiler or the driver decides is no fact.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

// Safe while the two pointers are not 16 bytes apart.
#define APART(name)                                                                                \
  __global__ void name(char *first, char *second) {                                                \
    (threadIdx.x == 0 ? first[16] : second[0]) = threadIdx.x;                                      \
  }
// CHECK: ofDoubles [{{.*}}]: verified
APART(ofDoubles)
// CHECK: ofLongDoubles [{{.*}}]: unknown
APART(ofLongDoubles)
// CHECK: ofRecords [{{.*}}]: unknown
APART(ofRecords)

// CHECK: wholeVectors [{{.*}}]: verified
__global__ void wholeVectors(size_t pitch) { assert(pitch % sizeof(float4) == 0); }
// CHECK: wholeLines [{{.*}}]: unknown
__global__ void wholeLines(size_t pitch) { assert(pitch % 32 == 0); }

#define PITCHED(name, guard, cell)                                                                 \
  __global__ void name(float *rows, size_t pitch, int width, int height) {                         \
    const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;                \
    if (guard)                                                                                     \
      cell = x;                                                                                    \
  }
// CHECK: inBytes [{{.*}}]: verified
// CHECK: rows has pitch * height bytes
PITCHED(inBytes, x < width && y < height, ((float *)((char *)rows + y * pitch))[x])
// CHECK: inElements [{{.*}}]: verified
PITCHED(inElements, x < width && y < height, rows[y * pitch + x])
// CHECK: pastLastRow [{{.*}}]: defect
// CHECK: [out-of-bounds]
PITCHED(pastLastRow, x < width && y <= height, ((float *)((char *)rows + y * pitch))[x])

void fillRows(int width, int height) {
  float *rows;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, width * sizeof(float), height);
  const dim3 block(16, 16), grid((width + 15) / 16, (height + 15) / 16);
  inBytes<<<grid, block>>>(rows, pitch, width, height);
  inElements<<<grid, block>>>(rows, pitch / sizeof(float), width, height);
  pastLastRow<<<grid, block>>>(rows, pitch, width, height);
}

struct Sum {
  long double value;
};

void run(double *narrow, long double *wide, Sum *sums, size_t width) {
  ofDoubles<<<1, 2>>>((char *)narrow, (char *)(narrow + 1));
  ofLongDoubles<<<1, 2>>>((char *)wide, (char *)(wide + 1));
  ofRecords<<<1, 2>>>((char *)sums, (char *)&sums[1]);
  void *rows;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, width, 4);
  wholeVectors<<<1, 1>>>(pitch);
  wholeLines<<<1, 1>>>(pitch);
}
