// The loads and stores with hints for the caches that nvcc has and Clang lacks.
#pragma once
#pragma clang system_header

#define __LOCKSTEP_HINTED(T)                                                                       \
  __device__ inline T __ldca(const T *place) { return *place; }                                    \
  __device__ inline T __ldlu(const T *place) { return *place; }                                    \
  __device__ inline void __stcg(T *place, T value) { *place = value; }                             \
  __device__ inline void __stcs(T *place, T value) { *place = value; }                             \
  __device__ inline void __stwb(T *place, T value) { *place = value; }
#define __LOCKSTEP_HINTED_INTEGERS(T)                                                              \
  __LOCKSTEP_HINTED(signed T)                                                                      \
  __LOCKSTEP_HINTED(unsigned T)                                                                    \
  __LOCKSTEP_HINTED(T##2)                                                                          \
  __LOCKSTEP_HINTED(u##T##2)                                                                       \
  __LOCKSTEP_HINTED(T##4)                                                                          \
  __LOCKSTEP_HINTED(u##T##4)
__LOCKSTEP_HINTED_INTEGERS(char)
__LOCKSTEP_HINTED_INTEGERS(short)
__LOCKSTEP_HINTED_INTEGERS(int)
__LOCKSTEP_HINTED(char)
__LOCKSTEP_HINTED(long)
__LOCKSTEP_HINTED(unsigned long)
__LOCKSTEP_HINTED(long long)
__LOCKSTEP_HINTED(unsigned long long)
__LOCKSTEP_HINTED(longlong2)
__LOCKSTEP_HINTED(ulonglong2)
__LOCKSTEP_HINTED(float)
__LOCKSTEP_HINTED(float2)
__LOCKSTEP_HINTED(float4)
__LOCKSTEP_HINTED(double)
__LOCKSTEP_HINTED(double2)
