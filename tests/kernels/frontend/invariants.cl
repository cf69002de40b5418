// RUN: %dump-ir %s | FileCheck %s --implicit-check-not=unsupported
// RUN: %lockstep verify %s --kernel=at_barrier --ignore-invariants --local_size=4 --num_groups=1 \
// RUN:   | FileCheck %s --check-prefix=IGNORED

// IGNORED: at_barrier: verified

// CHECK-LABEL: kernel function_wide{{$}}
// CHECK: heads loop 0
// CHECK: accessed-offset write i64 @p
// CHECK: invariant stated
// CHECK-NOT: {{^b}}
// CHECK: invariant candidate
// CHECK: heads loop 1
// CHECK: invariant stated
// CHECK: invariant candidate
// CHECK-NOT: invariant
kernel void function_wide(global int *p, int n) {
  const size_t id = get_global_id(0);
  for (int i = 0; i < n; ++i)
    p[id] = i;
  while (p[id] > 0)
    --p[id];
  __function_wide_invariant(!__write(p) || __write_offset_bytes(p) == 4 * id);
  __function_wide_candidate_invariant(n > 0 ? p[id] >= 0 : true);
}

// CHECK-LABEL: kernel set_too_late{{$}}
// CHECK: heads loop 0
// CHECK-NOT: invariant
// CHECK: store @p, 0
// CHECK: invariant stated
kernel void set_too_late(global int *p, int n) {
  for (int i = 0; i < n; ++i)
    p[1] = i;
  const int late = n / 2;
  p[0] = 0;
  __function_wide_invariant(late <= n);
}

// CHECK-LABEL: kernel at_barrier{{$}}
// CHECK: store
// CHECK-NEXT: barrier local
// CHECK: load ghost
// CHECK: invariant stated %{{[0-9]+}}, 3, local-id.x ;
// CHECK: other i64 local-id.x
// CHECK: invariant stated %{{[0-9]+}} ;
// CHECK-NOT: barrier local
kernel void at_barrier(void) {
  local int s[4];
  const size_t t = get_local_id(0);
  s[t] = t;
  __barrier_invariant_2(t > 0 && s[t] == 7, 3, t);
  __barrier_invariant_binary_1(s[t] != s[__other_int(t)], t, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
}

int bump(global int *p, int by) {
  __ensures(__return_val_int() == __old_int(*p) + by);
  const int result = *p += by;
  by = 0;
  return result;
}
// CHECK-LABEL: kernel postcondition{{$}}
// CHECK: [[OLD:%[0-9]+]] = load ghost i32 @p
// CHECK: store @p, [[NEW:%[0-9]+]]
// CHECK: [[SUM:%[0-9]+]] = add nsw i32 [[OLD]], $n
// CHECK: eq i1 [[NEW]], [[SUM]]
// CHECK: assert
kernel void postcondition(global int *p, int n) { bump(p, n); }

// CHECK-LABEL: kernel snapshot{{$}}
// CHECK: opaque "an array's snapshot" i32
// CHECK: assert
kernel void snapshot(void) {
  local int s[4], before[4];
  __array_snapshot(before, s);
  __assert(before[0] == s[0]);
}

// CHECK-LABEL: kernel outside{{$}}
// CHECK: other-enabled
// CHECK: opaque "'__other_int' outside an annotation"
kernel void outside(global int *p, int n) {
  __assert(__uniform_bool(__enabled()));
  p[0] = __other_int(n);
}

// CHECK-LABEL: kernel computed_flags{{$}}
// CHECK: barrier local %
// CHECK: barrier %
kernel void computed_flags(int n) {
  barrier(n ? CLK_LOCAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  barrier(n);
}
