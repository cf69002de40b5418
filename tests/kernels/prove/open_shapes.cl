// Rules for blocks of open shape and for sizes that divide others, each with a twin that it must not prove.
// RUN: %exits 1 %lockstep verify %s -cl-std=CL3.0 --block '*,*,*' --grid 2 | FileCheck %s

#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define THREADS (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define SUB_GROUPS __attribute__((intel_reqd_sub_group_size(16)))

// CHECK: two_sub_groups: verified
SUB_GROUPS kernel void two_sub_groups(global float *out) {
  __requires(THREADS <= 32);
  if (get_sub_group_local_id() == 0) out[get_group_id(0) * 2 + get_sub_group_id()] += 1;
}
// CHECK: one_thread_more: {{defect|unknown}}
SUB_GROUPS kernel void one_thread_more(global float *out) {
  __requires(THREADS <= 33);
  if (get_sub_group_local_id() == 0) out[get_group_id(0) * 2 + get_sub_group_id()] += 1;
}
// CHECK: leave_together: verified
kernel void leave_together(ulong n) {
  __requires(n % get_local_size(0) == 0);
  if (get_global_id(0) >= n) return;
  barrier(CLK_LOCAL_MEM_FENCE);
}
// CHECK: the_first_stays: defect
kernel void the_first_stays(ulong n) {
  __requires(n % get_local_size(0) == 0);
  if (get_global_id(0) > n) return;
  barrier(CLK_LOCAL_MEM_FENCE);
}
