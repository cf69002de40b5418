// A flag that stays raised is not at its initial value when the kernel is launched again.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

#define HAND_OFF(name)                                                                             \
  __device__ int name##Flag;                                                                       \
  __global__ void name(int *data, int *out) {                                                      \
    if (blockIdx.x == 0) {                                                                         \
      *data = 7;                                                                                   \
      __threadfence();                                                                             \
      atomicExch(&name##Flag, 1);                                                                  \
    } else {                                                                                       \
      while (atomicAdd(&name##Flag, 0) == 0)                                                       \
        ;                                                                                          \
      __threadfence();                                                                             \
      *out = *data;                                                                                \
    }                                                                                              \
  }

// CHECK: once [{{.*}}]: verified
// CHECK: onceFlag, which the host code never names, starts with its initial value at every launch
HAND_OFF(once)
// CHECK: twice [{{.*}}]: {{defect|unknown}}
HAND_OFF(twice)
// CHECK: inLoop [{{.*}}]: {{defect|unknown}}
HAND_OFF(inLoop)
// CHECK: lowered [{{.*}}]: verified
HAND_OFF(lowered)
__global__ void lower() { loweredFlag = 0; }

void run(int *data, int *out, int *other, int steps) {
  if (steps > 0)
    once<<<2, 1>>>(data, out);
  else
    once<<<2, 1>>>(data, other);
  twice<<<2, 1>>>(data, out);
  twice<<<2, 1>>>(data, out);
  for (int i = 0; i < steps; ++i) {
    inLoop<<<2, 1>>>(data, out);
    lowered<<<2, 1>>>(data, out);
    lower<<<1, 1>>>();
  }
}
