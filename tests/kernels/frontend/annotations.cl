// RUN: %dump-ir %s '--assume=w > 0 && h > 0' '--assume=depth > 0' '--size=p=w*h' --size=s.data=4 --size=q=1 \
// RUN:   | FileCheck %s

__axiom(get_local_size(0) == 8)

void callee(int n) { __requires(n > 1); }

kernel void annotated(global int *p, int w, int h) {
  __requires(p[0] == 1);
  __assume(__implies(w > 1, h > 1));
  callee(w);
  for (int i = 0; __invariant(__no_read(p)), i < w; ++i)
    __assert(p[i] != __other_int(i));
}

typedef struct { global short *data; int n; } Span;
kernel void spans(Span s) { __requires(s.n > 2); }
