// The result is the same with a cache that is new, warm, damaged or not writable.
// RUN: rm -rf %t.cache
// RUN: env XDG_CACHE_HOME=%t.cache %dump-ir %s -DT=short | FileCheck %s
// RUN: env XDG_CACHE_HOME=%t.cache %dump-ir %s -DT=short | FileCheck %s
// RUN: truncate --size=100000 %t.cache/lockstep/headers/*.pch
// RUN: env XDG_CACHE_HOME=%t.cache %dump-ir %s -DT=short | FileCheck %s
// RUN: env XDG_CACHE_HOME=%s %dump-ir %s -DT=short | FileCheck %s

// What the headers depend on is not taken from an earlier run.
// RUN: env XDG_CACHE_HOME=%t.cache %dump-ir %s -DT=short -DNDEBUG --arch=sm_70 \
// RUN:   | FileCheck %s --check-prefix=OTHER --implicit-check-not='assert '
#include <cassert>

// CHECK: assert false
// CHECK: store @p, 800
// OTHER: store @p, 700
__global__ void k(T *p) {
  assert(*p);
  *p = __CUDA_ARCH__;
}
