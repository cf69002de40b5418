#pragma once
#include <cstdio>
#include <host_only_library.h>

#define BOTH __host__ __device__

constexpr int square(int n) { return n * n; }
BOTH inline float clamp(float x) { return std::fmin(x, FLT_MAX); }
inline void check(cudaError_t error) { std::fprintf(stderr, "%d", error); }
