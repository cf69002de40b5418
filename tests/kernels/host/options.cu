// A whole program, and how the user's options win over what it says.
__global__ void fill(int *out, int n) {
  __shared__ int row[64];
  row[threadIdx.x] = 1;
  if (blockIdx.x * blockDim.x + threadIdx.x < n)
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

void start(int *out, int n, int threads) { fill<<<(n + threads - 1) / threads, threads>>>(out, n); }

int main() {
  int *out;
  cudaMalloc(&out, 100 * sizeof(int));
  const int sizes[] = {32, 64};
  for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; ++i)
    start(out, 100, sizes[i]);
}

// RUN: %lockstep verify %s | FileCheck %s
// CHECK: fill [options.cu:9, block 32]: verified
// CHECK-NEXT: assumes: the launch is that at options.cu:9 (block 32; grid 4; n == 100; out has 400 bytes)
// CHECK-NEXT: assumes: no other file calls start
// CHECK: fill [options.cu:9, block 64]: verified

// RUN: %lockstep verify %s --format json | FileCheck %s --check-prefix=JSON
// JSON: "launch": "options.cu:9, block 32"

// An option that agrees with one launch of the site chooses it.
// RUN: %lockstep verify %s --block 64 | FileCheck %s --check-prefix=CHOSEN
// CHOSEN: fill [options.cu:9]: verified
// CHOSEN-NEXT: (grid 2; n == 100; out has 400 bytes)
// CHOSEN-NOT: fill

// One that agrees with none replaces it, and all that may have been computed from it.
// RUN: not %lockstep verify %s --block 128 | FileCheck %s --check-prefix=LARGER
// LARGER: fill [options.cu:9]: defect
// RUN: %lockstep verify %s --arg n=5000 | FileCheck %s --check-prefix=MORE
// MORE: fill [options.cu:9, block 32]: verified
// MORE-NEXT: (block 32; grid *)
// RUN: %lockstep verify %s --assume 'n > 100' | FileCheck %s --check-prefix=ASSUMED
// ASSUMED: fill [options.cu:9, block 32]: verified
// ASSUMED: note: checked for more launches than the site's
// RUN: %exits 1 %lockstep verify %s --size out=99 | FileCheck %s --check-prefix=SHORTER
// SHORTER: out has 396 bytes

// The user's own contradictions are still errors.
// RUN: %exits 2 %lockstep verify %s --assume 'n > 100 && n < 50' | FileCheck %s --check-prefix=BAD
// BAD: the preconditions cannot all hold

// RUN: %lockstep verify %s --block 64 --grid 3 | FileCheck %s --check-prefix=WHOLE
// RUN: %lockstep verify %s --blockDim=64 --gridDim=3 | FileCheck %s --check-prefix=WHOLE
// WHOLE: fill: verified
// WHOLE-NOT: options.cu:9
// RUN: %exits 3 %lockstep verify %s --ignore-launches | FileCheck %s --check-prefix=IGNORED
// IGNORED: fill: unknown (needs-precondition)
