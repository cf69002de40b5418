// The device functions of cuRAND. A random number is any value, and drawing one changes the state.
#pragma once
#pragma clang system_header

template <class Result>
__device__ Result __lockstep_random();

#define __LOCKSTEP_GENERATOR(Name)                                                                 \
  struct curandState##Name : __lockstep_generator {};                                              \
  typedef curandState##Name curandState##Name##_t;
struct __lockstep_generator {
  unsigned long long __seed, __sequence, __offset;

  __device__ void __advance() { ++__offset; }
};
__LOCKSTEP_GENERATOR(XORWOW)
__LOCKSTEP_GENERATOR(MRG32k3a)
__LOCKSTEP_GENERATOR(Philox4_32_10)
__LOCKSTEP_GENERATOR(Sobol32)
__LOCKSTEP_GENERATOR(Sobol64)
__LOCKSTEP_GENERATOR(ScrambledSobol32)
__LOCKSTEP_GENERATOR(ScrambledSobol64)
typedef curandStateXORWOW curandState, curandState_t;
typedef struct curandDiscreteDistribution_st *curandDiscreteDistribution_t;

// One state serves up to 256 threads of one block. Clang's prelude has the real generator, which is
// free of races only with tables that the host has set up.
#define curandStateMtgp32 __lockstep_mtgp32
#define curandStateMtgp32_t __lockstep_mtgp32
struct curandStateMtgp32 {
  unsigned int __words[256];

  __device__ void __advance() {
    ++__words[(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 256];
  }
};

__device__ inline unsigned curandmtgp32specific(curandStateMtgp32 *state, unsigned char index,
                                                unsigned char) {
  ++state->__words[index];
  return __lockstep_random<unsigned>();
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long sequence,
                                   unsigned long long offset, __lockstep_generator *state) {
  state->__seed = seed;
  state->__sequence = sequence;
  state->__offset = offset;
}

#define __LOCKSTEP_RANDOM(Result, name)                                                            \
  template <class State, class... Shape>                                                           \
  __device__ Result name(State *state, Shape...) {                                                 \
    state->__advance();                                                                            \
    return __lockstep_random<Result>();                                                            \
  }
__LOCKSTEP_RANDOM(unsigned, curand)
__LOCKSTEP_RANDOM(unsigned, curand_poisson)
__LOCKSTEP_RANDOM(unsigned, curand_discrete)
__LOCKSTEP_RANDOM(uint4, curand4)
__LOCKSTEP_RANDOM(uint4, curand_poisson4)
__LOCKSTEP_RANDOM(float, curand_uniform)
__LOCKSTEP_RANDOM(float, curand_normal)
__LOCKSTEP_RANDOM(float, curand_log_normal)
__LOCKSTEP_RANDOM(float2, curand_normal2)
__LOCKSTEP_RANDOM(float2, curand_log_normal2)
__LOCKSTEP_RANDOM(float4, curand_uniform4)
__LOCKSTEP_RANDOM(float4, curand_normal4)
__LOCKSTEP_RANDOM(float4, curand_log_normal4)
__LOCKSTEP_RANDOM(double, curand_uniform_double)
__LOCKSTEP_RANDOM(double, curand_normal_double)
__LOCKSTEP_RANDOM(double, curand_log_normal_double)
__LOCKSTEP_RANDOM(double2, curand_normal2_double)
__LOCKSTEP_RANDOM(double2, curand_log_normal2_double)

__device__ inline unsigned long long __lockstep_wide(__lockstep_generator *state) {
  state->__advance();
  return __lockstep_random<unsigned long long>();
}
__device__ inline unsigned long long curand(curandStateSobol64 *state) {
  return __lockstep_wide(state);
}
__device__ inline unsigned long long curand(curandStateScrambledSobol64 *state) {
  return __lockstep_wide(state);
}
