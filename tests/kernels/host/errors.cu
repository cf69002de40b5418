// Code that does not compile may have done anything with what it names.
// RUN: %exits 3 %lockstep verify %s -I %S/Inputs | FileCheck %s
#include "probe.h"
#include <cublas_v2.h>

// CHECK: untouched [errors.cu:{{.*}}]: verified
PROBE(untouched)
// CHECK: passedToC [errors.cu:{{.*}}]: verified
PROBE(passedToC)
// CHECK: passedToUnknown{{( \[.*\])?}}: {{unknown|defect}}
PROBE(passedToUnknown)
// CHECK: addressPassedToC{{( \[.*\])?}}: {{unknown|defect}}
PROBE(addressPassedToC)
// CHECK: assigned{{( \[.*\])?}}: {{unknown|defect}}
PROBE(assigned)
void variables(cublasHandle_t handle) {
  int a = 1, b = 1, c = 1, d = 1, e = 1;
  cublasSetSomething(handle, b, &d);
  undeclared(c);
  e = undeclared();
  untouched<<<1, 1>>>(a);
  passedToC<<<1, 1>>>(b);
  passedToUnknown<<<1, 1>>>(c);
  addressPassedToC<<<1, 1>>>(d);
  assigned<<<1, 1>>>(e);
}

// CHECK: inDroppedLoop{{( \[.*\])?}}: {{unknown|defect}}
PROBE(inDroppedLoop)
void dropped() {
  int n = 1;
  for (auto item : missing::items())
    n += 50;
  inDroppedLoop<<<1, 1>>>(n);
}

// CHECK: launchedBadly [any launch]: {{unknown|defect}}
PROBE(launchedBadly)
// CHECK: calledBadly{{( \[.*\])?}}: {{unknown|defect}}
PROBE(calledBadly)
static void launcher(int n) { calledBadly<<<1, 1>>>(n); }
void launches() {
  launchedBadly<<<1, 1>>>(1);
  launchedBadly<<<1, 1>>>(UNDECLARED);
  launcher(1);
  launcher(UNDECLARED);
}

// CHECK: inDamagedTemplate [errors.cu:{{.*}}]: verified
PROBE(inDamagedTemplate)
template <class T> void generic(T n) {
  undeclared();
  inDamagedTemplate<<<1, 1>>>(n);
}
void instantiate() { generic(1); }

// A missing macro may be the head of a loop or of a branch.
// CHECK: inMacroLoop{{( \[.*\])?}}: {{unknown|defect}}
PROBE(inMacroLoop)
void repeated() {
  int n = 1;
  REPEAT(3) {
    inMacroLoop<<<1, 1>>>(n);
    n *= 8;
  }
}

// CHECK: afterMacroBranch{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterMacroBranch)
void skipped(int n) {
  afterMacroBranch<<<1, 1>>>(1);
  IF_SMALL(n) { return; }
  afterMacroBranch<<<1, 1>>>(99);
}
