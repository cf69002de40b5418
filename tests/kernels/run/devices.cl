// What has no expected value is compared between devices.
// RUN: %exits 1 %lockstep run %s --device all | FileCheck %s

/*!
[config]
kernel_name: differ

[test]
name: near enough
arg_out: out buffer float[2] tolerance 0.5
expect_printf: NULL
# CHECK: near enough: passed on pocl in {{.*}}, agreeing with sim

[test]
name: exact
arg_out: out buffer float[2]
# CHECK: exact: failed on pocl
# CHECK-NEXT: error: out differs from that of sim in 1 of 2 values
# CHECK: = out[1]: 1.25, sim has 1
!*/

kernel void differ(global float *out) {
  out[0] = 7;
#ifdef __LOCKSTEP__
  out[1] = 1;
#else
  out[1] = 1.25f;
#endif
}
