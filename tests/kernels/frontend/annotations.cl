// RUN: %dump-ir %s '--assume=w > 0 && h > 0' '--assume=depth > 0' '--size=p=w*h' --size=s.data=4 --size=q=1 \
// RUN:   | FileCheck %s

// CHECK: unused 'depth > 0': 'depth' is not an argument of the kernel
// CHECK: unused 'q': no kernel has a pointer argument 'q'

__axiom(get_local_size(0) == 8)

void callee(int n) { __requires(n > 1); }

// CHECK-LABEL: kernel annotated{{$}}
// CHECK: sext i64 $w
// CHECK: mul nsw i64 {{.*}}, 4
// CHECK-NEXT: set-length @p
// CHECK-NOT: branch
// CHECK: require
// CHECK: eq i1 local-size.x, 8
// CHECK-NEXT: require
// CHECK: load ghost i32 @p
// CHECK: require
// CHECK: assume
// CHECK: assert {{.*}} ; callee
// CHECK: accessed read i1 @p
// CHECK: invariant stated
// CHECK: load ghost i32
// CHECK: other i32
// CHECK: assert
kernel void annotated(global int *p, int w, int h) {
  __requires(p[0] == 1);
  __assume(__implies(w > 1, h > 1));
  callee(w);
  for (int i = 0; __invariant(__no_read(p)), i < w; ++i)
    __assert(p[i] != __other_int(i));
}

typedef struct { global short *data; int n; } Span;
// CHECK-LABEL: kernel spans{{$}}
// CHECK: set-length @s.data 8
// CHECK: slt i1 2, $s.n
// CHECK-NEXT: require
kernel void spans(Span s) { __requires(s.n > 2); }
