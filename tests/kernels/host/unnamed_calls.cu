// Code that does not compile may call an operator or a constructor without naming it.
// RUN: %exits 3 %lockstep verify %s -I %S/Inputs | FileCheck %s
#include "probe.h"

// CHECK: inFunction [unnamed_calls.cu:{{.*}}]: verified
// CHECK-NOT: inFunction [
PROBE(inFunction)
static void launch(int n) { inFunction<<<1, 1>>>(n); }
void function() { launch(1); }

// CHECK: inCall [{{.*}}]: {{unknown|defect}}
PROBE(inCall)
struct Functor {
  void operator()(int n) { inCall<<<1, 1>>>(n); }
};
void call(Functor functor) {
  functor(1);
  functor(undeclared());
}

// CHECK: inConstructor [{{.*}}]: {{unknown|defect}}
PROBE(inConstructor)
struct Made {
  Made(int, int n) { inConstructor<<<1, 1>>>(n); }
};
void construct() {
  Made one(0, 1);
  Made other(0, undeclared());
}

// CHECK: inStaticLambda [{{.*}}]: {{unknown|defect}}
PROBE(inStaticLambda)
void lambda() {
  static auto run = [](int n) { inStaticLambda<<<1, 1>>>(n); };
  run(1);
  run(undeclared());
}

// CHECK: outOfReach [unnamed_calls.cu:{{.*}}]: verified
// CHECK-NOT: outOfReach [
PROBE(outOfReach)
struct Elsewhere {
  void operator()(int n) { outOfReach<<<1, 1>>>(n); }
};
void sound() { Elsewhere()(1); }
