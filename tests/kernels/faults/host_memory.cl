// A simulated kernel's pointers are numbers that lead only to its own objects.
// RUN: %exits 1 %lockstep run %s > %t.out
// RUN: FileCheck %s --implicit-check-not=crashed < %t.out
// RUN: %exits 3 %lockstep run %s --checks none > %t.out
// RUN: FileCheck %s --check-prefix=UNCHECKED --implicit-check-not=crashed < %t.out
// UNCHECKED: summary: 5 unknown
/*!
[config]
arg_in: p buffer long[1] 7
arg_out: p buffer long[1] 7

[test]
kernel_name: forged
[test]
kernel_name: far
[test]
kernel_name: copies
[test]
kernel_name: formats
[test]
kernel_name: texels
arg_in: image image float4 repeat 1 image_type 2d image_width 2 image_height 2 \
  image_channel_order RGBA image_channel_data_type FLOAT
!*/

// The engine is linked at this address.
#define HOST 0x400000

// CHECK: forged #1: unknown
kernel void forged(global long *p) {
  *p = *(global long *)HOST;
  *(global long *)HOST = 0;
}

// CHECK: error: out-of-bounds atomic of p[-2]
kernel void far(global long *p) {
  for (int shift = 4; shift < 64; ++shift)
    p[1UL << shift] = atomic_inc((global int *)((ulong)p - (1UL << shift)));
}

// CHECK: error: out-of-bounds read of p[1099511627776]
kernel void copies(global long *p) {
  local long tile[1];
  event_t done = async_work_group_strided_copy(tile, p, 1 << 10, 1L << 40, 0);
  wait_group_events(1, &done);
}

// CHECK: printf: <%n: no such conversion> <%1$: no such conversion>n <%999999999d: too wide> <%s: the argument is not a pointer>
kernel void formats(global long *p) {
  printf("%n %1$n %999999999d %s %s\n", p, 1, HOST, (constant char *)HOST);
}

// CHECK: error: out-of-bounds write of image(2147483647, -2147483648, 0)
kernel void texels(global long *p, write_only image2d_t image) {
  write_imagef(image, (int2)(INT_MAX, INT_MIN), 0);
  write_imagef(image, (int2)(-1, 1 << 20), 0);
}
