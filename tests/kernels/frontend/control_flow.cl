// RUN: %dump-ir %s | FileCheck %s

// CHECK-LABEL: kernel one_latch{{$}}
// CHECK: b1: from b0 b5, heads loop 0
// CHECK-NEXT: [[I:%[0-9]+]] = phi i32 0,
// CHECK: b5: from b3 b4, in loop 0
// CHECK: b6: from b1
// CHECK-NEXT: phi i32 [[I]]
kernel void one_latch(global int *p, int n) {
  int i = 0;
  while (i < n) {
    if (++i == 3)
      continue;
    p[i] = 0;
  }
  *p = i;
}

// CHECK-LABEL: kernel choice{{$}}
// CHECK: eq i1 $n, 1
// CHECK-NEXT: eq i1 $n, 2
// CHECK-NEXT: or i1
// CHECK-NEXT: branch
kernel void choice(global int *p, int n) {
  switch (n) {
  case 1:
  case 2: *p = 1; break;
  default: *p = 2;
  }
}

// CHECK-LABEL: kernel irreducible{{$}}
// CHECK: unsupported "{{.*}} into the middle of a loop"
kernel void irreducible(global int *p, int n) {
  if (n)
    goto inside;
  while (*p) {
    ++n;
  inside:
    --*p;
  }
}
