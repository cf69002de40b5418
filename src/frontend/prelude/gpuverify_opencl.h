// What OpenCL kernels written for GPUVerify take for granted.
#pragma once
#pragma clang system_header

#include "annotations.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
