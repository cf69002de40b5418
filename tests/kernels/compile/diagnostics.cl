// A driver and Clang say the same, which is shown once, in the user's files.
// RUN: cd %S && %exits 1 %lockstep compile diagnostics.cl -I Inputs/inc --device pocl --device sim \
// RUN:   | FileCheck %s --implicit-check-not error:
// RUN: cd %S && %exits 1 %lockstep compile diagnostics.cl -I Inputs/inc --device pocl '-DUNUSED=a b' \
// RUN:   --format json | FileCheck %s --check-prefix JSON

#include "broken.h"
// CHECK: {{^}}Inputs/inc/broken.h:2:32: error: use of undeclared identifier 'zip' [sim, pocl]
// CHECK-NEXT: 2 | int helper(int a) { return a + zip; }
// CHECK-NEXT: |                                ^

kernel void k(global int *out) {
  // CHECK: {{^}}diagnostics.cl:[[@LINE+1]]:12: error: use of undeclared identifier 'nope' [sim, pocl]
  out[0] = BAD(1);
  // CHECK: {{^}}Inputs/inc/broken.h:1:21: note: expanded from
}

// CHECK: diagnostics.cl: rejected on sim
// CHECK-NEXT: diagnostics.cl: rejected on pocl:
// CHECK: summary: 2 rejected

// JSON: "file": "diagnostics.cl",
// JSON: "file": "Inputs/inc/broken.h",
// JSON-NEXT: "line": 2,
// JSON-NEXT: "column": 32,
// JSON: "file": "diagnostics.cl",
// JSON-NEXT: "line": 14,
// JSON: "devices": [
// JSON-NEXT: "pocl:
// JSON: "outcome": "rejected",
// JSON: "rejected": 1,
