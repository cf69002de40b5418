// What every CUDA file starts with.
#pragma once
#pragma clang system_header

#include <__clang_cuda_runtime_wrapper.h>

#include "annotations.h"
