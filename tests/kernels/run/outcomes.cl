// RUN: %exits 1 %lockstep run %s --show 2 | FileCheck %s
// RUN: %exits 1 %lockstep run %s --test wrong --format json | FileCheck %s --check-prefix=JSON
// RUN: %exits 0 %lockstep run %s --test shown --test "meant to"
// RUN: %exits 0 %lockstep run %s --test racy --checks out-of-bounds
// RUN: %exits 1 %lockstep run %s --test racy
// RUN: %exits 2 %lockstep run %s --test misnamed --test huge
// RUN: %exits 3 %lockstep run %s --test huge
// RUN: %exits 2 %lockstep run %s --test absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: %exits 1 %lockstep run %s --test shown -- -DSTRIDE=0 | FileCheck %s --check-prefix=OPTION
// RUN: %exits 2 %lockstep run %s -- -DSTRIDE=x | FileCheck %s --check-prefix=BUILD

/*!
[config]
kernel_name: count
global_size: 4
arg_in: step int 2

[test]
name: wrong
arg_out: out buffer int[5] 0 2 5 6 0
# CHECK: outcomes.cl:[[@LINE-3]]: wrong: failed on sim
# CHECK-NEXT: outcomes.cl:[[@LINE-2]]: error: out differs in 2 of 5 values
# CHECK: = out[2]: 4, expected 5
# CHECK-NEXT: = out[4]: unwritten, expected 0
# CHECK-NEXT: = note: 1 value of out is still as before the launch
# JSON: "outcome": "failed"
# JSON: "element": "out[2]",
# JSON-NEXT: "found": "4",
# JSON-NEXT: "expected": "5",

[test]
name: another type
arg_out: out buffer float[4] range 0 2
# CHECK: = help: the kernel takes out as int, but line [[@LINE-1]] gives float

[test]
name: shown
arg_out: out buffer int[4]
# CHECK: shown: ran on sim
# CHECK-NEXT: = out: int[4] 0 2 ...
# OPTION: shown: defect

[test]
name: meant to fail
expect_test_fail: true
arg_out: out buffer int[4] repeat 0
# CHECK: meant to fail: passed

[test]
name: racy
kernel_name: clash
arg_out: out buffer int[1]
# CHECK: racy: defect on sim
# CHECK-NEXT: error: write-write race on out[0] [race]

[test]
name: misnamed
arg_out: outt buffer int[4]
# CHECK: outcomes.cl:[[@LINE-1]]: misnamed: error on sim: count has no parameter 'outt'; did you mean 'out'?

[test]
name: huge
local_size: 1048576 1048576
arg_out: out buffer int[4]
# CHECK: huge: skipped on sim: the device's groups have at most
!*/

// CHECK: summary: 1 passed, 1 ran with no expected value, 2 failed, 1 with a defect, 1 with an error, 1 skipped
// ABSENT: error: no test's name contains absent

#ifndef STRIDE
#define STRIDE 1
#endif

// BUILD: outcomes.cl:[[@LINE+3]]:{{[0-9]+}}: error: use of undeclared identifier 'x'
// BUILD: wrong and 5 more alike: error on sim: the source does not build
kernel void count(int step, global int *out) {
  out[get_global_id(0) * STRIDE] = get_global_id(0) * step;
}

kernel void clash(int step, global int *out) { *out = get_global_id(0); }
