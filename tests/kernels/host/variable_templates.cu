// A kernel whose address is in an instance of a variable template may be launched with anything.
// RUN: %exits 3 %lockstep verify %s -I %S/Inputs | FileCheck %s
#include "probe.h"
}

// CHECK: inStaticMember [any launch]: {{unknown|defect}}
PROBE(inStaticMember)
// CHECK: inVariableTemplate [any launch]: {{unknown|defect}}
PROBE(inVariableTemplate)
template <class T> struct Holder {
  static inline void (*kernel)(int) = inStaticMember;
};
template <class T> void (*heldKernel)(int) = inVariableTemplate;
void launch() {
  inStaticMember<<<1, 1>>>(1);
  inVariableTemplate<<<1, 1>>>(1);
  Holder<int>::kernel<<<1, 1>>>(99);
  heldKernel<int><<<1, 1>>>(99);
}

// CHECK: inNone [variable_templates.cu:{{.*}}]: verified
// CHECK-NOT: inNone [
PROBE(inNone)
template <class T> int count = 1;
void plain() { inNone<<<count<int>, 1>>>(1); }
