// Other compilers drop an annotation, so it may change only what is its own.
// RUN: %lockstep verify %s --block 64 --grid 4 | FileCheck %s
// DEFINE: %{refused} = %exits 2 %dump-ir %s
// RUN: %{refused} '-DCLAIM=x++ == 0' 2>&1 | FileCheck %s --check-prefix=WRITE
// RUN: %{refused} '-DCLAIM=set(&x)' 2>&1 | FileCheck %s --check-prefix=CALL
// RUN: %{refused} '-DCLAIM=(out[0] = 1)' 2>&1 | FileCheck %s --check-prefix=WRITE
// RUN: %{refused} '-DCLAIM=(barrier(1), 1)' 2>&1 | FileCheck %s --check-prefix=SYNC
// RUN: %{refused} '-DCLAIM=atomic_inc(out)' 2>&1 | FileCheck %s --check-prefix=SYNC

// WRITE: annotation_effects.cl:{{.*}}: an annotation cannot write to anything that is declared outside it
// CALL: annotation_effects.cl:{{[0-9:]+}} {{.*}}annotation_effects.cl:{{[0-9:]+}} an annotation cannot write
// SYNC: an annotation cannot contain a barrier, a fence or an atomic operation

typedef struct { int count, terms[4]; } Terms;

int set(int *p) { return *p = 1; }

int sum(Terms t) {
  int total;
  set(&total);
  for (int i = 0; i < 4; ++i)
    t.terms[i] = i;
  for (int i = 0; i < t.count; ++i)
    total += t.terms[i];
  return total;
}

#ifndef CLAIM
#define CLAIM sum((Terms){4}) == 7
#endif

// CHECK: claims: verified
kernel void claims(global int *out) {
  int x = 0;
  __candidate_assert(CLAIM);
  out[get_global_id(0)] = x;
}
