// Where OpenMP has several of the host's threads run a statement, its variables may hold other
// values than one thread would give them.
// RUN: %exits 3 %lockstep verify %s | FileCheck %s

#define FILL(name)                                                                                 \
  __global__ void name(int *out, int step) { out[threadIdx.x * step] = threadIdx.x; }
#define PARALLEL _Pragma("omp parallel")

// CHECK: untouched [{{.*}}]: verified
// CHECK: block 64; grid 1; step == 1
FILL(untouched)
// CHECK: perThread [{{.*}}]: verified
// CHECK: block 64; grid 1; step == 1
FILL(perThread)
// CHECK: privateCopy [{{.*}}]: unknown (needs-precondition)
FILL(privateCopy)
// CHECK: counted [{{.*}}]: unknown (needs-precondition)
FILL(counted)
// CHECK: sharedOut [{{.*}}]: unknown (needs-precondition)
FILL(sharedOut)
// CHECK: pastBarrier [{{.*}}]: unknown (needs-precondition)
FILL(pastBarrier)
// CHECK: otherPragma [{{.*}}]: verified
FILL(otherPragma)

extern "C" int omp_get_thread_num();

void keepsFacts(int *out, const int *in, int n) {
  int step = 1, sum = 0;
  dim3 block(64);
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += in[i] * step;
  untouched<<<1, block>>>(out, step);
#pragma omp parallel
  {
    cudaSetDevice(omp_get_thread_num());
    int *own;
    cudaMalloc(&own, 64 * sizeof(int));
    perThread<<<1, block>>>(own, step);
  }
}

void writesCopy(int *out) {
  int step = 0;
#pragma omp parallel private(step)
  step = 1;
  privateCopy<<<1, 64>>>(out, step);
}

void countsDown(int *out) {
  int step = 2;
  PARALLEL {
#pragma omp atomic
    --step;
  }
  counted<<<1, 64>>>(out, step);
}

void sharesIterations(int *out) {
  int step = 0;
#pragma omp parallel for firstprivate(step)
  for (int i = 0; i < 2; ++i) {
    if (i == 1)
      sharedOut<<<1, 64>>>(out, step);
    step = 1;
  }
}

void waits(int *out) {
  int step = 1;
#pragma omp parallel
  {
    const bool isFirst = omp_get_thread_num() == 0;
    if (isFirst)
      step = 0;
#pragma omp barrier
    if (!isFirst)
      pastBarrier<<<1, 64>>>(out, step);
  }
}

void unrolls(int *out) {
  int step = 0;
#pragma GCC ivdep
  for (int i = 0; i < 2; ++i)
    step = 1;
  otherPragma<<<1, 64>>>(out, step);
}
