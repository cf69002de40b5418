// What CUDA kernels written for GPUVerify take for granted.
#pragma once
#pragma clang system_header

#include "lockstep_cuda.h"

#include <math_constants.h>

#include "gpuverify_textures.h"
#include "gpuverify_vectors.h"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

// A random number generator is any value, got by reading and writing its state.
struct curandStateXORWOW {
  unsigned int d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};
typedef curandStateXORWOW curandState, curandState_t, curandStateXORWOW_t;

template <class Result, class... Arguments> __device__ Result __lockstep_random(Arguments...);

__device__ inline void curand_init(unsigned long long seed, unsigned long long sequence,
                                   unsigned long long offset, curandState *state) {
  state->d = __lockstep_random<unsigned>(seed, sequence, offset);
}
#define __LOCKSTEP_RANDOM(Result, name)                                                            \
  template <class... Shape> __device__ Result name(curandState *state, Shape... shape) {           \
    state->d = __lockstep_random<unsigned>(state->d);                                              \
    return __lockstep_random<Result>(state->d, shape...);                                          \
  }
__LOCKSTEP_RANDOM(unsigned, curand)
__LOCKSTEP_RANDOM(unsigned, curand_poisson)
__LOCKSTEP_RANDOM(float, curand_uniform)
__LOCKSTEP_RANDOM(float, curand_normal)
__LOCKSTEP_RANDOM(float, curand_log_normal)
__LOCKSTEP_RANDOM(float2, curand_normal2)
__LOCKSTEP_RANDOM(double, curand_uniform_double)
__LOCKSTEP_RANDOM(double, curand_normal_double)
__LOCKSTEP_RANDOM(double, curand_log_normal_double)
__LOCKSTEP_RANDOM(double2, curand_normal2_double)
