// What OpenCL kernels written for GPUVerify take for granted.
#pragma once
#pragma clang system_header

#include "lockstep_opencl.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// The counters of cl_ext_atomic_counters.
typedef volatile __global uint *counter32_t;
typedef volatile __global ulong *counter64_t;

// Invariants find a texel from its offset by these, so they match how images are laid out here.
#define CL_DEVICE_IMAGE2D_MAX_WIDTH (1 << 16)
#define CL_DEVICE_IMAGE2D_MAX_HEIGHT (1 << 16)
#define CL_DEVICE_IMAGE3D_MAX_WIDTH (1 << 16)
#define CL_DEVICE_IMAGE3D_MAX_HEIGHT (1 << 16)
#define CL_DEVICE_IMAGE3D_MAX_DEPTH (1 << 16)
