// RUN: %lockstep run %s
/*!
[config]
build_options: -cl-std=CL2.0

[test]
kernel_name: initialisers
arg_in: 1 int 1
arg_out: 0 buffer int[6] 12 30 98 1 7 0

[test]
kernel_name: jumps
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 0 10 11 21

[test]
kernel_name: members
arg_in: 1 int 2
arg_out: 0 buffer int[1] 31

[test]
kernel_name: late
arg_in: 1 buffer int[2] 5 6
arg_in: 2 int 2
arg_out: 0 buffer int[3] 11 1 0

[test]
kernel_name: blocks
arg_in: 1 struct { char 2, float2 0.5 1.5, long 3 }
arg_out: 0 buffer int[2] 11 1069547520
!*/

typedef struct Node {
  int value;
  global struct Node *next;
} Node;

global int counts[3] = {10, 11, 12};
global int *global last = &counts[2];
global Node ring[2] = {{20, &ring[1]}, {30, &ring[0]}};
constant char *constant names[2] = {"a", "b"};
global int *global nowhere;
global int zeros[100000];

kernel void initialisers(global int *out, int one) {
  static global int calls = 6;
  out[0] = *last;
  out[1] = ring[one].next->next->value;
  out[2] = names[one][0];
  out[3] = nowhere == 0;
  out[4] = ++calls;
  out[5] = zeros[99999 * one];
}

kernel void jumps(global int *out) {
  int left = get_global_id(0);
  int sum = 0;
  switch (left % 2) {
    while (left > 0) {
      sum += 1, --left;
    case 1:
      sum += 10, --left;
    case 0:;
    }
  }
  out[get_global_id(0)] = sum;
}

typedef struct {
  char scale;
  union {
    float2 real;
    int2 bits;
  } pair;
  long offset;
} Settings;

kernel void blocks(global int *out, Settings settings) {
  int (^apply)(int) = ^(int x) { return x * settings.scale + (int)settings.offset; };
  out[0] = apply(4);
  out[1] = settings.pair.bits.y;
}

typedef struct {
  char bias;
  int terms[4];
} Row;

int pick(Row row, int i) { return row.terms[i] + row.bias; }

// The copy is aligned more widely than its array.
kernel void members(global int *out, int i) {
  Row row = {1, {10, 20, 15 * i, 40}};
  out[0] = pick(row, i);
}

// Neither the number of events nor where a pointer leads is known before the run.
kernel void late(global int *out, global int *in, int two) {
  local int copied[2];
  event_t events[2];
  for (int i = 0; i < two; ++i)
    events[i] = async_work_group_copy(copied + i, in + i, 1, 0);
  wait_group_events(two, events);
  out[0] = copied[0] + copied[1];
  int *pointers[2];
  pointers[two - 1] = in;
  pointers[two - 2] = copied;
  out[1] = to_local(pointers[two - 2]) != 0;
  out[2] = to_local(pointers[two - 1]) != 0;
}
