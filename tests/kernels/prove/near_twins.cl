// Each kernel is wrong in a way that only one side condition of a rule keeps from being proved.
// RUN: %exits 1 %lockstep verify %s -cl-std=CL2.0 --block 64 --grid 4 --self-check > %t
// RUN: FileCheck %s --implicit-check-not=verified --implicit-check-not='error: internal' < %t
#define T ((int)get_local_id(0))
#define G ((int)get_global_id(0))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)

// CHECK: other_value_next_time: defect
kernel void other_value_next_time(int n) {
  local int s[64];
  int before = 0;
  for (int i = 0; i < n; ++i) {
    s[T] = i * i;
    BARRIER;
    const int now = s[0];
    __assert(i == 0 || now == before);
    before = now;
    BARRIER;
  }
}
// CHECK: load_across_a_store: defect
kernel void load_across_a_store(global char *bytes) {
  global char *own = bytes + 8 * G;
  *(global int *)(own + 2) = 0;
  *(global int *)own = -1;
  __assert(*(global int *)(own + 2) == 0);
}
// CHECK: two_atomic_loads: {{defect|unknown}}
kernel void two_atomic_loads(global atomic_int *cell) {
  const int first = atomic_load_explicit(cell, memory_order_relaxed);
  const int second = atomic_load_explicit(cell, memory_order_relaxed);
  __assert(first == second);
  atomic_fetch_add_explicit(cell, 1, memory_order_relaxed);
}
// CHECK: pinned_and_overwritten: defect
kernel void pinned_and_overwritten(global int *size) {
  __requires(size[0] == 4);
  if (G == 0) {
    size[0] = 5;
    __assert(size[0] == 4);
  }
}

// CHECK: quotient_towards_zero: defect
kernel void quotient_towards_zero(global int *out) { out[(2 * G - 1) / 2 + 1] = G; }
// CHECK: logical_shift: defect
kernel void logical_shift(int n) { __assert(n >= 0 || (int)((uint)n >> 1) < 0); }
// CHECK: unsigned_sum_wraps: defect
kernel void unsigned_sum_wraps(uint n) { __assert((int)(n + 1) > (int)n); }
// CHECK: neither_less_nor_more: {{defect|unknown}}
kernel void neither_less_nor_more(float x) { __assert(x < 1.0f || x >= 1.0f); }
// CHECK: digit_equals_radix: defect
kernel void digit_equals_radix(global int *out, int width) {
  __requires(width > 0 && width < 64);
  if (T <= width)
    out[get_group_id(0) * width + T] = G;
}
// CHECK: dividend_equals_divisor: defect
kernel void dividend_equals_divisor(uint a, uint b) {
  if (b > 0 && a <= b)
    __assert(a / b == 0);
}

// CHECK: starts_outside_cycle: defect
kernel void starts_outside_cycle(int n) {
  local int s[256];
  for (uint i = 0, slot = 4; i < n; ++i, slot = (slot + 1) % 4)
    s[slot * 64 + T] = T;
}
// CHECK: last_trip: defect
kernel void last_trip(void) {
  int i = 0;
  while (i < 1000)
    ++i;
  __assert(i < 1000);
}
// CHECK: no_trip: defect
kernel void no_trip(int n) {
  int i = 0;
  while (i < n)
    i += 2;
  __assert(n > -2);
  __assert(i >= n);
}
// CHECK: negative_from_the_start: defect
kernel void negative_from_the_start(global uchar *gain, int n) {
  int x = -1;
  for (int i = 0; i < n; ++i) {
    __assert(x >= 0);
    x += gain[i];
  }
}
// CHECK: stops_being_uniform: defect
kernel void stops_being_uniform(int n) {
  int x = 0;
  for (int i = 0; i < n; ++i)
    x = (x * 3 + T) % 5;
  if (x == 0)
    BARRIER;
}
// CHECK: two_iterations_since_barrier: defect
kernel void two_iterations_since_barrier(global int *out) {
  local int s[64];
  for (int i = 0; i < 100; ++i) {
    if (i == 0)
      BARRIER;
    if (i == 1)
      s[T] = T;
    if (i == 50)
      out[G] = s[63 - T];
  }
}
