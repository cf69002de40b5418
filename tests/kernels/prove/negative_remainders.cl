// RUN: %exits 1 %lockstep verify %s | FileCheck %s

// CHECK: negative: defect
// CHECK: out-of-bounds read of in[-1]
kernel void negative(global int *out, global const int *in, int n) {
  int i = get_global_id(0);
  if (i < n)
    out[i] = in[(i - 1) % n];
}

// CHECK: lifted: verified
kernel void lifted(global int *out, global const int *in, int n) {
  int i = get_global_id(0);
  if (i < n)
    out[i] = in[(i - 1 + n) % n];
}

// CHECK: shifted: verified
kernel void shifted(global int *out, global const int *in, int n, int shift) {
  int i = get_global_id(0);
  if (i < n)
    out[i] = in[(i + shift) % n];
}
