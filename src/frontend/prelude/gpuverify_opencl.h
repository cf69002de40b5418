// What OpenCL kernels written for GPUVerify take for granted.
#pragma once
#pragma clang system_header

#include "annotations.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// The counters of cl_ext_atomic_counters.
typedef volatile __global uint *counter32_t;
typedef volatile __global ulong *counter64_t;
