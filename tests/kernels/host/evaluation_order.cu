// The compiler chooses the order of arguments and operands, so no fact may rest on one.
// RUN: %exits 3 %lockstep verify %s -I %S/Inputs | FileCheck %s
#include "probe.h"

static int lower(int &n) { return n = 1; }
static int second(int, int b) { return b; }

// CHECK: independent [evaluation_order.cu:{{.*}}]: verified
PROBE(independent)
// CHECK: afterComma [evaluation_order.cu:{{.*}}]: verified
PROBE(afterComma)
// CHECK: inBraces [evaluation_order.cu:{{.*}}]: verified
PROBE(inBraces)
// CHECK: asArgument{{( \[.*\])?}}: {{unknown|defect}}
PROBE(asArgument)
// CHECK: asOperand{{( \[.*\])?}}: {{unknown|defect}}
PROBE(asOperand)
// CHECK: lastWrite{{( \[.*\])?}}: {{unknown|defect}}
PROBE(lastWrite)
void orders() {
  int a = 99, b = 1, c = 99, d = 99, e = 99, f = 99, g = 0;
  independent<<<1, 1>>>(second(lower(a), b));
  afterComma<<<1, 1>>>((lower(c), c));
  inBraces<<<1, 1>>>(dim3{(unsigned)lower(d), (unsigned)d}.y);
  asArgument<<<1, 1>>>(second(lower(e), e));
  asOperand<<<1, 1>>>(lower(f) * f);
  second(g = 99, g = 1);
  lastWrite<<<1, 1>>>(g);
}
