// What guards, loops, jumps and callers say, each beside a near twin of which they do not.
// RUN: %exits 1 %lockstep verify %s -I %S/Inputs | FileCheck %s
#include "probe.h"
#include <cstdlib>

// CHECK: thenArm [control.cu:{{.*}}]: verified
PROBE(thenArm)
// CHECK: elseArm{{( \[.*\])?}}: {{unknown|defect}}
PROBE(elseArm)
// CHECK: afterBoth{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterBoth)
void branches(int n) {
  if (n < 10)
    thenArm<<<1, 1>>>(n);
  else
    elseArm<<<1, 1>>>(n);
  afterBoth<<<1, 1>>>(n);
}

[[noreturn]] void fail();
#define REQUIRE(x) do { if (!(x)) fail(); } while (0)
#define WARN(x) do { if (!(x)) anything(); } while (0)
static void demand(bool holds) {
  if (!holds)
    exit(1);
}
// CHECK: afterReturn [control.cu:{{.*}}]: verified
PROBE(afterReturn)
// CHECK: afterAssert [control.cu:{{.*}}]: verified
PROBE(afterAssert)
// CHECK: afterMacro [control.cu:{{.*}}]: verified
PROBE(afterMacro)
// CHECK: afterHelper [control.cu:{{.*}}]: verified
PROBE(afterHelper)
// CHECK: afterWarning{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterWarning)
// CHECK: afterEither{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterEither)
void guards(int a, int b, int c, int d, int e, int f) {
  if (a >= 10)
    return;
  assert(b < 10);
  REQUIRE(c > 0 && c < 10);
  demand(d < 10);
  WARN(e < 10);
  REQUIRE(f < 10 || e < 10);
  afterReturn<<<1, 1>>>(a);
  afterAssert<<<1, 1>>>(b);
  afterMacro<<<1, 1>>>(c);
  afterHelper<<<1, 1>>>(d);
  afterWarning<<<1, 1>>>(e);
  afterEither<<<1, 1>>>(f);
}

// CHECK: inCase [control.cu:{{.*}}]: verified
PROBE(inCase)
// CHECK: fallenInto{{( \[.*\])?}}: {{unknown|defect}}
PROBE(fallenInto)
// CHECK: inDefault{{( \[.*\])?}}: {{unknown|defect}}
PROBE(inDefault)
void cases(int n) {
  switch (n) {
  case 1:
  case 2: inCase<<<1, 1>>>(n); break;
  case 20: anything();
  case 3: fallenInto<<<1, 1>>>(n); break;
  default: inDefault<<<1, 1>>>(n);
  }
}

// CHECK: unchanged [control.cu:{{.*}}]: verified
PROBE(unchanged)
// CHECK: changedLater{{( \[.*\])?}}: {{unknown|defect}}
PROBE(changedLater)
// CHECK: counter [control.cu:{{.*}}]: verified
PROBE(counter)
// CHECK: afterLoop{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterLoop)
// CHECK: afterBreak{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterBreak)
// CHECK: changedOnContinue{{( \[.*\])?}}: {{unknown|defect}}
PROBE(changedOnContinue)
void loops(int count) {
  int fixed = 1, growing = 1, last = 1, skipped = 1;
  for (int i = 0; i < count; ++i) {
    unchanged<<<1, 1>>>(fixed);
    changedLater<<<1, 1>>>(growing);
    changedOnContinue<<<1, 1>>>(skipped);
    if (i < 10)
      counter<<<1, 1>>>(i);
    if (i == 500)
      growing = 99;
    if (input()) {
      skipped = 99;
      continue;
    }
    if (input()) {
      last = 99;
      break;
    }
  }
  afterLoop<<<1, 1>>>(growing);
  afterBreak<<<1, 1>>>(last);
}

// CHECK: escapesLater{{( \[.*\])?}}: {{unknown|defect}}
PROBE(escapesLater)
void lateEscape(int count) {
  int n;
  while (count-- > 0) {
    n = 1;
    anything();
    escapesLater<<<1, 1>>>(n);
    change(&n);
  }
}

// CHECK: beforeLabel [control.cu:{{.*}}]: verified
PROBE(beforeLabel)
// CHECK: afterLabel{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterLabel)
void forward(int n) {
  if (n >= 10)
    goto done;
  beforeLabel<<<1, 1>>>(n);
done:
  afterLabel<<<1, 1>>>(n);
}

// CHECK: jumpedBackTo{{( \[.*\])?}}: {{unknown|defect}}
PROBE(jumpedBackTo)
void backward() {
  int n = 1;
again:
  jumpedBackTo<<<1, 1>>>(n);
  if (n++ < 50)
    goto again;
}

// CHECK: inTry [control.cu:{{.*}}]: verified
PROBE(inTry)
// CHECK: inHandler{{( \[.*\])?}}: {{unknown|defect}}
PROBE(inHandler)
// CHECK: afterTry{{( \[.*\])?}}: {{unknown|defect}}
PROBE(afterTry)
void exceptions() {
  int n = 1;
  try {
    inTry<<<1, 1>>>(n);
    n = 99;
    anything();
    n = 1;
  } catch (...) {
    inHandler<<<1, 1>>>(n);
  }
  afterTry<<<1, 1>>>(n);
}

// CHECK: fromStatic [control.cu:{{.*}}]: verified
PROBE(fromStatic)
// CHECK: fromExported{{( \[.*\])?}}: {{unknown|defect}}
PROBE(fromExported)
// CHECK: fromPassedOn{{( \[.*\])?}}: {{unknown|defect}}
PROBE(fromPassedOn)
// CHECK: fromRecursion{{( \[.*\])?}}: {{unknown|defect}}
PROBE(fromRecursion)
static void hidden(int n) { fromStatic<<<1, 1>>>(n); }
void visible(int n) { fromExported<<<1, 1>>>(n); }
static void passedOn(int n) { fromPassedOn<<<1, 1>>>(n); }
static void recursive(int n) {
  fromRecursion<<<1, 1>>>(n);
  if (input())
    recursive(n + 1);
}
void later(void (*)(int));
void callers() {
  hidden(1);
  visible(1);
  passedOn(1);
  later(passedOn);
  recursive(1);
}

// CHECK: countsDown [control.cu:{{.*}}]: verified
PROBE(countsDown)
// CHECK: countsUp [control.cu:{{.*}}]: {{unknown|defect}}
PROBE(countsUp)
// CHECK: halves [control.cu:{{.*}}]: verified
PROBE(halves)
// CHECK: powerOfTwo [control.cu:{{.*}}]: verified
PROBE(powerOfTwo)
// CHECK: powerOfThree [control.cu:{{.*}}]: {{unknown|defect}}
PROBE(powerOfThree)
void induction(int n) {
  for (int i = 9; i > n; --i)
    countsDown<<<1, 1>>>(i);
  for (int i = 9; i < n; ++i)
    countsUp<<<1, 1>>>(i);
  for (int i = 8; input(); i >>= 1)
    halves<<<1, 1>>>(i);
  int two = 1, three = 1;
  while (two < n)
    two *= 2;
  while (three < n)
    three *= 3;
  if (two < 16)
    powerOfTwo<<<1, 1>>>(two);
  if (three < 28)
    powerOfThree<<<1, 1>>>(three);
}
