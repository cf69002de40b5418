// Stated strides keep the dimensions of a tensor apart, and --assume is read without wrapping.
// RUN: %exits 0 %lockstep verify %s --kernel tensor --block 32 --grid '*,*,*' --assume 'step >= 4' --assume 'row >= width * step' \
// RUN:   --assume 'plane >= gridDim.x * row' --assume 'batch >= gridDim.y * plane' | FileCheck %s --check-prefix=APART
// RUN: %exits 1 %lockstep verify %s --kernel tensor --block 32 --grid '*,*,*' --assume 'step >= 4' --assume 'row >= width * step' \
// RUN:   --assume 'plane >= gridDim.x * row' --assume 'batch >= gridDim.x * plane'
// RUN: %exits 1 %lockstep verify %s --kernel tensor --block 32 --grid '*,*,*' --assume 'step >= 3' --assume 'row >= width * step' \
// RUN:   --assume 'plane >= gridDim.x * row' --assume 'batch >= gridDim.y * plane'
// APART: tensor: verified for {{.*}}64-bit indices < 2^63
__global__ void tensor(char *out, int width, size_t step, size_t row, size_t plane, size_t batch) {
  for (int x = threadIdx.x; x < width; x += blockDim.x)
    *(int *)(out + blockIdx.z * batch + blockIdx.y * plane + blockIdx.x * row + x * step) = blockIdx.z + threadIdx.x;
}

// RUN: %exits 0 %lockstep verify %s --kernel image --block 32 --grid '*' | FileCheck %s --check-prefix=EXTENT
// EXTENT: image: verified for {{.*}}gridDim.x * width <= 4294967295
__global__ void image(float *out, unsigned width) {
  for (unsigned x = threadIdx.x; x < width; x += blockDim.x) out[blockIdx.x * width + x] += 1;
}

// RUN: %exits 1 %lockstep verify %s --kernel stepped --kernel stepped_otherwise --block 32 --grid 1 | FileCheck %s --check-prefix=STEP
// STEP: stepped: verified
__global__ void stepped(int *out, int n) {
  int i = threadIdx.x;
  if (i < n) out[i] = threadIdx.x, i += 32;
  if (i < n) out[i] = threadIdx.x, i += 32;
  if (i < n) out[i] = threadIdx.x;
}
// STEP: stepped_otherwise: defect
__global__ void stepped_otherwise(int *out, int n) {
  int i = threadIdx.x;
  if (i + 16 < n) i += 1;
  if (i < n) out[i] = threadIdx.x;
}

// RUN: %exits 0 %lockstep verify %s --kernel halves --block '*' --grid 1 --assume '(blockDim.x & (blockDim.x - 1)) == 0'
// RUN: %exits 1 %lockstep verify %s --kernel halves --block '*' --grid 1 --assume '(blockDim.x & (blockDim.x / 2)) == 0'
__global__ void halves(int *out) { out[threadIdx.x & (blockDim.x - 1)] = threadIdx.x + 1; }

// RUN: %exits 1 %lockstep verify %s --kernel one_writer --kernel two_writers --block '*' --grid '*' | FileCheck %s --check-prefix=WRITER
// WRITER: one_writer: verified
__global__ void one_writer(int *out, size_t n) {
  if ((size_t)blockIdx.x * blockDim.x + threadIdx.x == n / 2) *out = threadIdx.x + 1;
}
// WRITER: two_writers: defect
__global__ void two_writers(int *out, size_t n) {
  if (((size_t)blockIdx.x * blockDim.x + threadIdx.x) / 2 == n / 2) *out = threadIdx.x + 1;
}

// What is recorded proves the kernel, though its products could wrap in the kernel's own types.
// RUN: rm -rf %t && mkdir %t && cp %s %t/strides.cu && echo 'version = 1' > %t/lockstep.toml
// RUN: %exits 3 %lockstep verify %t --kernel tensor --record-preconditions
// RUN: %exits 0 %lockstep verify %t --kernel tensor
