// RUN: %lockstep run %s
// RUN: %lockstep verify %s --ignore-launches --block 64 --grid 4
/*!
[test]
kernel_name: print
global_size: 2
arg_in: 0 float4 1 2.5 -3 4
arg_out: 1 buffer int[2] 0 0
expect_printf: 0 is even: 1.0,2.5,-3.0,4.0 0xfa,0x1 1,2,3 (   a) 50%
expect_printf: 1 is odd: 2.0,3.5,-2.0,5.0 0xfa,0x1 1,2,3 (   b) 50%
!*/

kernel void print(float4 base, global int *results) {
  const int i = get_global_id(0);
  results[i] = printf("%d is %s: %.1v4hlf %#v2hhx %v3ld (%4c) %g%%\n", i, i % 2 ? "odd" : "even",
                      base + i, (uchar2)(250, 1), (long3)(1, 2, 3), 'a' + i, 50.0f);
}
