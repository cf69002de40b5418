// The work-items of a sub-group must pass one pointer to a block read or write.
// RUN: %exits 1 %lockstep verify %s --block 32 --grid 2 -cl-std=CL2.0 | FileCheck %s

#define KERNEL(name)                                                                               \
  __attribute__((intel_reqd_sub_group_size(16))) kernel void name(global uint *a, global uint *b,  \
                                                                  global uint *out)
#define FIRST (get_group_id(0) * 32 + get_sub_group_id() * 16)

// CHECK: one_pointer: verified
KERNEL(one_pointer) { intel_sub_group_block_write(out + FIRST, intel_sub_group_block_read(a + FIRST)); }
// CHECK: own_offsets: defect
KERNEL(own_offsets) { intel_sub_group_block_write(out + get_global_id(0) * 64, 1); }
// CHECK: own_buffers: defect
KERNEL(own_buffers) {
  out[get_global_id(0)] = intel_sub_group_block_read(get_local_id(0) % 2 ? a : b);
}
