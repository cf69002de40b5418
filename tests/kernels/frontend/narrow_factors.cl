// A factor of mul24 that does not fit is treated as a signed overflow is.
// RUN: %exits 1 %lockstep verify %s --block 256 --grid 65536 > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WORDING < %t
// RUN: %lockstep verify %s --block 256 --kernel too_many_threads | FileCheck %s --check-prefix=OPEN
// WORDING: error: a factor of mul24 or mad24 does not fit in 24 bits
// OPEN: too_many_threads: verified for get_num_groups(0) <= 32768

// CHECK: too_many_threads: defect
kernel void too_many_threads(global char *out) { out[mad24((int)get_global_id(0), 4, 1)] = 1; }
// CHECK: unsigned_has_room: verified
kernel void unsigned_has_room(global char *out) { out[mad24((uint)get_global_id(0), 4u, 1u)] = 1; }
// CHECK: by_rows: verified
kernel void by_rows(global char *out) {
  out[mad24((int)get_group_id(0), 256, (int)get_local_id(0))] = 1;
}
// CHECK: in_no_address: verified
kernel void in_no_address(global int *out) {
  out[get_global_id(0)] = mul24((int)get_global_id(0), 7);
}
