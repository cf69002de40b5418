// What CUDA kernels written for GPUVerify take for granted.
#pragma once
#pragma clang system_header

#include "lockstep_cuda.h"

#include <math_constants.h>

#include "gpuverify_random.h"
#include "gpuverify_textures.h"
#include "gpuverify_vectors.h"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
