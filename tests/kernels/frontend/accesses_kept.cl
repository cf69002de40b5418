// Normalisation keeps each access that the source makes, and adds none. In each pair, only the
// second kernel touches what another thread writes.
// RUN: %exits 1 %lockstep verify %s --block 2 --grid 1 | FileCheck %s

#define ID ((int)get_local_id(0))
// Thread 0 writes the cell, and thread 1 does the rest.
#define AGAINST(name, cell, ...)                                                                   \
  kernel void name(global int *p, global int *out, int n) {                                        \
    global int4 *v = (global int4 *)p;                                                             \
    global float *f = (global float *)p;                                                           \
    global half *h = (global half *)p;                                                             \
    if (ID == 0) {                                                                                 \
      p[cell] = 77;                                                                                \
    } else {                                                                                       \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }

// CHECK: short_circuit: verified
AGAINST(short_circuit, 0, out[0] = (ID == 0 && p[0]) + (ID == 1 || p[0]) + (ID ? 1 : p[0]))
// CHECK: vector_and: defect
AGAINST(vector_and, 0, out[0] = ((int4)(0) && v[0]).y)
// CHECK: vector_choice: defect
AGAINST(vector_choice, 0, out[0] = ((int4)(-1) ? (int4)(1) : v[0]).y)
// CHECK: selected: defect
AGAINST(selected, 0, out[0] = select(p[0], 1, 1))
// CHECK: times_zero: defect
AGAINST(times_zero, 0, out[0] = (p[0] & 0) * 0)
// CHECK: idle_branch: defect
AGAINST(idle_branch, 0, if (p[0]) {})
// CHECK: dead_store: defect
AGAINST(dead_store, 0, p[0] = 1; p[0] = 77)
// CHECK: printed: defect
AGAINST(printed, 0, printf("%d", p[0]))
// CHECK: prefetched: verified
AGAINST(prefetched, 0, prefetch(p, 4))

// CHECK: other_lanes: defect
AGAINST(other_lanes, 1, v->x = 1; v->zw += v->xz; v->even = 2; ++v->w)
// CHECK: that_lane: defect
AGAINST(that_lane, 1, v->odd = 2)
// CHECK: packed_three: verified
AGAINST(packed_three, 3, vstore3(vload3(0, p) + 1, 0, p))
// CHECK: next_packed_three: defect
AGAINST(next_packed_three, 3, vstore3((int3)(1), 1, p))
// CHECK: packed_halves: verified
AGAINST(packed_halves, 3, vstore_half3((float3)(1), 1, h))
// CHECK: aligned_halves: defect
AGAINST(aligned_halves, 3, vstorea_half3((float3)(1), 1, h))
// CHECK: lanes_of_three: verified
AGAINST(lanes_of_three, 3, ((global int3 *)p)->zx = 1; ((global int3 *)p)->y = 2)
// A device may store the padding too.
// CHECK: whole_three: unknown
AGAINST(whole_three, 3, *(global int3 *)p = 1)
// CHECK: same_three: verified
kernel void same_three(global int3 *p) { *p = (int3)(1, 2, 3); }

// CHECK: results_before: verified
AGAINST(results_before, 2, fract((float2)(n), (global float2 *)f); frexp((float2)(n), (global int2 *)p))
// CHECK: second_result: defect
AGAINST(second_result, 1, remquo((float2)(n), (float2)(2), (global int2 *)p))
// CHECK: unused_cosine: defect
AGAINST(unused_cosine, 0, sincos((float)n, f))

typedef struct {
  char first;
  long second;
} Padded;
// CHECK: members: verified
AGAINST(members, 1, ((global Padded *)p)->first = ((global Padded *)p)->second)
// CHECK: whole_struct: defect
AGAINST(whole_struct, 3, Padded copy = *(global Padded *)p; out[0] = copy.first)

// CHECK: after_division_by_zero: defect
AGAINST(after_division_by_zero, 0, int zero = 0; out[0] = n / zero; p[0] = 1)
// CHECK: after_overflow: defect
AGAINST(after_overflow, 0, int big = INT_MAX; out[0] = big + 1; p[0] = 1)
// CHECK: masked_shift: verified
AGAINST(masked_shift, 0, int by = 32; p[1 << by] = 1)
// CHECK: masked_shift_meets: defect
AGAINST(masked_shift_meets, 1, int by = 32; p[1 << by] = 1)
int noResult(void) {}
// CHECK: after_missing_return: defect
AGAINST(after_missing_return, 0, noResult(); p[0] = 1)
// CHECK: before_endless_loop: defect
AGAINST(before_endless_loop, 0, p[0] = 1; while (n == 1) {})
// CHECK: no_such_dimension: verified
AGAINST(no_such_dimension, 0, p[get_local_size(3) + get_global_id(7)] = 1)
// CHECK: jump_into_loop: unknown
AGAINST(jump_into_loop, 0, int i = 0; if (n) goto in; for (; i < 2; ++i) { out[0] = 1; in: p[i] = 1; })

// CHECK: set_in_each_iteration: verified
kernel void set_in_each_iteration(global int *out) {
  for (int i = 0; i < 2; ++i) {
    int shift;
    if (i >= 0)
      shift = 0;
    out[shift + ID] = ID;
  }
}
// CHECK: set_in_the_first_iteration: defect
kernel void set_in_the_first_iteration(global int *out) {
  for (int i = 0; i < 2; ++i) {
    int shift;
    if (i == 0)
      shift = 0;
    out[shift + ID] = ID;
  }
}
