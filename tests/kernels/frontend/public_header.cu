// The header does nothing under Lockstep, and takes every annotation away from other compilers.
// RUN: %dump-ir %s | FileCheck %s
// RUN: %dump-ir %s -U__LOCKSTEP__ | FileCheck %s --check-prefix=PLAIN
// RUN: python3 %S/Inputs/covers_prelude.py %S/../../..

#include <lockstep/annotations.h>

#include <assert.h>
#include <cassert>

// CHECK: require
// CHECK: other i1
// CHECK: assert
// CHECK: warp ballot
// PLAIN-NOT: {{require|other|assert}}
// PLAIN: warp ballot
__global__ void annotated(int *p, int n) {
  __requires(n > 0);
  __assert(__all(n > 1));
  *p = __all(n > 2);
}
