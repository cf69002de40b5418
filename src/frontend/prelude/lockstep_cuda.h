// What every CUDA file starts with.
#pragma once
#pragma clang system_header

#include <__clang_cuda_runtime_wrapper.h>

// nvcc includes this by itself.
#include <assert.h>
#include <type_traits>

// Code that tests nvcc's version should take the path that it takes with this toolkit.
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif

// Clang has these too, but cooperative groups count on them only under nvcc.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// Clang ignores this attribute. To a kernel, such a variable is like any other on the device.
#undef __managed__
#define __managed__ __attribute__((device))

// nvcc has these for the host too.
#define __LOCKSTEP_HOST_EXTREMUM(name, op)                                                         \
  template <class A, class B,                                                                      \
            class = typename std::enable_if<__is_arithmetic(A) && __is_arithmetic(B)>::type>       \
  __attribute__((host)) auto name(A a, B b) -> decltype(a + b) {                                   \
    const decltype(a + b) first = a, second = b;                                                   \
    return second op first ? second : first;                                                       \
  }
__LOCKSTEP_HOST_EXTREMUM(min, <)
__LOCKSTEP_HOST_EXTREMUM(max, >)
#undef __LOCKSTEP_HOST_EXTREMUM

// Clang's headers lack this one.
extern "C" __attribute__((device)) float __nv_fast_tanhf(float);
static __attribute__((device)) inline float __tanhf(float x) { return __nv_fast_tanhf(x); }

// Stands in for each type of a missing header, so that host code which passes it on compiles.
struct __lockstep_missing_type {
  __lockstep_missing_type() = default;
  template <class T>
  __lockstep_missing_type(const T &);
  template <class T>
  operator T() const;
};

#include "annotations.h"
#include "cache_hints.h"
