// A flag or a counter that one launch raises is still up in the next, unless something resets it.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

__device__ void handOff(int *flag, int *data, int *out) {
  if (blockIdx.x == 0) {
    *data = 7;
    __threadfence();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0)
      ;
    __threadfence();
    *out = *data;
  }
}
#define HAND_OFF(name)                                                                             \
  __global__ void name(int *flag, int *data, int *out) { handOff(flag, data, out); }

// CHECK: twice [{{.*}}]: defect
// CHECK: flag holds what an earlier launch left
HAND_OFF(twice)
// CHECK: inLoop [{{.*}}]: defect
HAND_OFF(inLoop)
// CHECK: byGlobal [{{.*}}]: defect
HAND_OFF(byGlobal)
// CHECK: cleared [{{.*}}]: verified
HAND_OFF(cleared)
// CHECK: clearedLater [{{.*}}]: verified
HAND_OFF(clearedLater)
// CHECK: byKernel [{{.*}}]: verified
HAND_OFF(byKernel)
// CHECK: byHelper [{{.*}}]: verified
HAND_OFF(byHelper)
// CHECK: byStore [{{.*}}]: verified
HAND_OFF(byStore)
// CHECK: ownFlags [{{.*}}]: verified
HAND_OFF(ownFlags)
// CHECK: inOneIteration [{{.*}}]: verified
HAND_OFF(inOneIteration)

__device__ int flags[4], setOnce, setEachTime;
// CHECK: inArray [{{.*}}]: {{defect|unknown}}
__global__ void inArray(int *data, int *out) { handOff(flags + 2, data, out); }
// CHECK: named [{{.*}}]: defect
__global__ void named(int *data, int *out) { handOff(&setOnce, data, out); }
// CHECK: namedEachTime [{{.*}}]: verified
__global__ void namedEachTime(int *data, int *out) { handOff(&setEachTime, data, out); }

#define MEET(name, goal)                                                                           \
  __global__ void name(unsigned *count, int *data, int *out, unsigned round) {                     \
    data[blockIdx.x] = round;                                                                      \
    __threadfence();                                                                               \
    atomicAdd(count, 1);                                                                           \
    while (atomicAdd(count, 0) < goal)                                                             \
      ;                                                                                            \
    __threadfence();                                                                               \
    out[blockIdx.x] = data[1 - blockIdx.x];                                                        \
  }
// CHECK: sameGoal [{{.*}}round == 1]: verified
// CHECK: sameGoal [{{.*}}round == 2]: {{defect|unknown}}
MEET(sameGoal, gridDim.x)
// CHECK: risingGoal [{{.*}}round == 1]: verified
// CHECK: risingGoal [{{.*}}round == 2]: verified
MEET(risingGoal, round * gridDim.x)

__global__ void lower(int *flag) { *flag = 0; }
void lowerElsewhere();
int *globalFlag;

void launchTwice(int *flag, int *data, int *out, int *onHost) {
  twice<<<2, 1>>>(flag, data, out);
  cudaDeviceSynchronize();
  cudaMemcpy(onHost, out, sizeof(int), cudaMemcpyDeviceToHost);
  twice<<<2, 1>>>(flag, data, out);
}

void countOn(unsigned *count, unsigned *rising, int *data, int *out) {
  for (unsigned round = 1; round <= 2; ++round) {
    sameGoal<<<2, 1>>>(count, data, out, round);
    risingGoal<<<2, 1>>>(rising, data, out, round);
  }
}

#define REPEAT(name, ...)                                                                          \
  void name(int *flag, int *data, int *out, int steps) {                                           \
    const int zero = 0;                                                                            \
    cudaMemset(flag, 0, sizeof(int));                                                              \
    cudaMalloc(&globalFlag, sizeof(int));                                                          \
    cudaMemcpyToSymbol(setOnce, &zero, sizeof zero);                                               \
    for (int i = 0; i < steps; ++i) {                                                              \
      __VA_ARGS__;                                                                                 \
      cudaDeviceSynchronize();                                                                     \
    }                                                                                              \
  }
REPEAT(a, inLoop<<<2, 1>>>(flag, data, out))
REPEAT(b, byGlobal<<<2, 1>>>(globalFlag, data, out))
REPEAT(c, cudaMemsetAsync(flag, 0, sizeof(int)), cleared<<<2, 1>>>(flag, data, out))
REPEAT(d, if (i > 0) cudaMemset(flag, 0, sizeof(int)); clearedLater<<<2, 1>>>(flag, data, out))
REPEAT(e, byKernel<<<2, 1>>>(flag, data, out), lower<<<1, 1>>>(flag))
REPEAT(f, byHelper<<<2, 1>>>(flag, data, out), lowerElsewhere())
REPEAT(g, *flag = 0, byStore<<<2, 1>>>(flag, data, out))
REPEAT(h, ownFlags<<<2, 1>>>(flag + i, data, out))
REPEAT(j, if (i == 100) inOneIteration<<<2, 1>>>(flag, data, out))
REPEAT(k, inArray<<<2, 1>>>(data, out), named<<<2, 1>>>(data, out))
REPEAT(l, cudaMemcpyToSymbol(setEachTime, &zero, sizeof zero), namedEachTime<<<2, 1>>>(data, out))
