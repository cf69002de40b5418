// The attribute fixes whatever the options leave open.
// RUN: %lockstep verify %s --global_size=16
// RUN: %lockstep verify %s --local_size='*' --num_groups=4
// RUN: %exits 1 %lockstep verify %s --local_size=8 --num_groups=4
// RUN: %exits 2 %lockstep verify %s --block 8

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void four(void) {
  local int cells[4];
  cells[get_local_id(0)] = 1;
}
