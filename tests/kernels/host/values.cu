// What is known of values and memory, each beside a near twin of which it is not.
// RUN: %exits 1 %lockstep verify %s -I %S/Inputs | FileCheck %s
#include "probe.h"
#include <algorithm>
#include <cstdlib>

// CHECK: local [values.cu:{{.*}}]: verified
PROBE(local)
// CHECK: reassigned{{( \[.*\])?}}: {{unknown|defect}}
PROBE(reassigned)
void locals(int n) {
  int m = 3;
  m += 4;
  local<<<1, 1>>>(m);
  m = n;
  reassigned<<<1, 1>>>(m);
}

// CHECK: signedChar [values.cu:{{.*}}]: verified
PROBE(signedChar)
// CHECK: unsignedChar{{( \[.*\])?}}: {{unknown|defect}}
PROBE(unsignedChar)
// CHECK: wrapsToSmall [values.cu:{{.*}}]: verified
PROBE(wrapsToSmall)
// CHECK: signedRemainder{{( \[.*\])?}}: {{unknown|defect}}
PROBE(signedRemainder)
void types(unsigned u, int n) {
  signedChar<<<1, 1>>>((signed char)200);
  unsignedChar<<<1, 1>>>((unsigned char)200);
  wrapsToSmall<<<1, 1>>>(0xffffffffu + 5u + u % 2);
  signedRemainder<<<1, 1>>>((unsigned)(n % 10) / 2);
}

// CHECK: clamped [values.cu:{{.*}}]: verified
PROBE(clamped)
// CHECK: raised{{( \[.*\])?}}: {{unknown|defect}}
PROBE(raised)
// CHECK: helped [values.cu:{{.*}}]: verified
PROBE(helped)
static int half(int n) { return n / 2; }
void helpers(int n) {
  clamped<<<1, 1>>>(std::min(n, 9));
  raised<<<1, 1>>>(std::max(n, 9));
  helped<<<1, 1>>>(half(19));
}

struct Shape {
  int rows;
  int sizes[2];
};
// CHECK: readTwice [values.cu:{{.*}}]: verified
PROBE(readTwice)
// CHECK: readAfterCall{{( \[.*\])?}}: {{unknown|defect}}
PROBE(readAfterCall)
// CHECK: readAfterStore{{( \[.*\])?}}: {{unknown|defect}}
PROBE(readAfterStore)
// CHECK: otherElement{{( \[.*\])?}}: {{unknown|defect}}
PROBE(otherElement)
void memory(Shape *shape, int *other) {
  if (shape->sizes[1] < 10) {
    readTwice<<<1, 1>>>(shape->sizes[1]);
    otherElement<<<1, 1>>>(shape->sizes[0]);
    anything();
    readAfterCall<<<1, 1>>>(shape->sizes[1]);
  }
  if (shape->rows < 10) {
    *other = 99;
    readAfterStore<<<1, 1>>>(shape->rows);
  }
}

// CHECK: keptPrivate [values.cu:{{.*}}]: verified
PROBE(keptPrivate)
// CHECK: byReference{{( \[.*\])?}}: {{unknown|defect}}
PROBE(byReference)
// CHECK: byStoredAddress{{( \[.*\])?}}: {{unknown|defect}}
PROBE(byStoredAddress)
// CHECK: throughAlias{{( \[.*\])?}}: {{unknown|defect}}
PROBE(throughAlias)
// CHECK: isVolatile{{( \[.*\])?}}: {{unknown|defect}}
PROBE(isVolatile)
// CHECK: inUnion{{( \[.*\])?}}: {{unknown|defect}}
PROBE(inUnion)
void addresses() {
  int a = 1, b = 1, c = 1, d = 1;
  volatile int e = 1;
  change(b);
  change(&c);
  c = 1;
  anything();
  int *alias = &d;
  *alias = 50;
  union {
    int whole;
    char parts[4];
  } both;
  both.whole = 1;
  both.parts[1] = 1;
  keptPrivate<<<1, 1>>>(a);
  byReference<<<1, 1>>>(b);
  byStoredAddress<<<1, 1>>>(c);
  throughAlias<<<1, 1>>>(d);
  isVolatile<<<1, 1>>>(e);
  inUnion<<<1, 1>>>(both.whole);
}

const int constant = 4;
static int neverWritten = 4;
static int written = 4;
int exported = 4;
void set(int n) { written = n; }
// CHECK: constantGlobal [values.cu:{{.*}}]: verified
PROBE(constantGlobal)
// CHECK: writtenGlobal{{( \[.*\])?}}: {{unknown|defect}}
PROBE(writtenGlobal)
// CHECK: exportedGlobal{{( \[.*\])?}}: {{unknown|defect}}
PROBE(exportedGlobal)
// CHECK: staticLocal{{( \[.*\])?}}: {{unknown|defect}}
PROBE(staticLocal)
void globals() {
  static int calls = 0;
  constantGlobal<<<1, 1>>>(constant + neverWritten);
  writtenGlobal<<<1, 1>>>(written);
  exportedGlobal<<<1, 1>>>(exported);
  staticLocal<<<1, 1>>>(calls++);
}

struct Reset {
  int &target;
  ~Reset() { target = 99; }
};
// CHECK: afterDestructor{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterDestructor)
// CHECK: capturedByValue [values.cu:{{.*}}]: verified
PROBE(capturedByValue)
// CHECK: capturedByReference{{( \[.*\])?}}: {{unknown|defect}}
PROBE(capturedByReference)
void objects() {
  int n = 1, m = 1;
  {
    Reset reset{n};
    n = 2;
  }
  afterDestructor<<<1, 1>>>(n);
  const auto early = [=] { capturedByValue<<<1, 1>>>(m); };
  const auto late = [&] { capturedByReference<<<1, 1>>>(m); };
  m = 99;
  early();
  late();
}

// CHECK: roundedDown [values.cu:{{.*}}]: verified
PROBE(roundedDown)
// CHECK: roundedUp{{( \[.*\])?}}: {{unknown|defect}}
PROBE(roundedUp)
void reals(int n) {
  if (n < 1 || n > 39)
    return;
  roundedDown<<<1, 1>>>((int)floor(n / 4.0));
  roundedUp<<<1, 1>>>((int)ceil(n / 4.0));
}

// CHECK: cudaMinimum [values.cu:{{.*}}]: verified
PROBE(cudaMinimum)
// CHECK: unsignedMaximum [values.cu:{{.*}}]: {{unknown|defect}}
PROBE(unsignedMaximum)
void overloads(int n) {
  cudaMinimum<<<1, 1>>>(min(n, 9));
  unsignedMaximum<<<1, 1>>>(max(n, 9u));
}
