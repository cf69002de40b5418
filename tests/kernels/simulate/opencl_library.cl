// Results in a last sub-group that is shorter than the rest, and what a run makes of a copy that
// is left pending and of a factor that is too wide.
// RUN: %lockstep run %s --test masks
// RUN: %lockstep run %s --test rotation
// RUN: %exits 3 %lockstep run %s --test "past the row"
// RUN: %exits 1 %lockstep run %s --test pending | FileCheck %s --check-prefix=PENDING
// RUN: %exits 1 %lockstep run %s --test factor | FileCheck %s --check-prefix=FACTOR
// PENDING: the kernel ends with a copy pending
// FACTOR: does not fit in 24 bits
/*!
[config]
build_options: -cl-std=CL2.0
global_size: 6
local_size: 6

[test]
name: masks
kernel_name: masks
arg_out: 0 buffer uint[4] 14 12 4 3

[test]
name: rotation
kernel_name: rotation
arg_out: 0 buffer uint[6] 2 0 1 5 3 4

[test]
name: past the row
kernel_name: pastTheRow
arg_out: 0 buffer uint[6]

[test]
name: pending
kernel_name: pending
arg_out: 0 buffer uint[6]

[test]
name: factor
kernel_name: factor
arg_out: 0 buffer uint[6]
!*/
#define ID ((uint)get_local_id(0))
#define LANES(n) __attribute__((intel_reqd_sub_group_size(n)))

LANES(4) kernel void masks(global uint *out) {
  if (ID == 5)
    vstore4((uint4)(get_sub_group_ge_mask().x, get_sub_group_gt_mask().x,
                    sub_group_ballot_bit_count(~(uint4)0), sub_group_ballot_find_msb(~(uint4)0)),
            0, out);
}

LANES(3) kernel void rotation(global uint *out) { out[ID] = sub_group_rotate(ID, -1); }

LANES(2) kernel void pastTheRow(global uint *out) {
  out[ID] = intel_sub_group_shuffle_down(ID, ID, 4);
}

kernel void pending(global uint *out) {
  local uint s[6];
  s[ID] = ID;
  barrier(CLK_LOCAL_MEM_FENCE);
  async_work_group_copy(out, s, 6, 0);
}

kernel void factor(global uint *out) { out[mul24(ID << 24, 0u) + ID] = 1; }
