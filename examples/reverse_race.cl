// Reverses each group's part of a buffer, but lacks a barrier between the write and the read:
//   lockstep verify examples/reverse_race.cl

#define GROUP 64

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void reverse(global int *data) {
  local int tile[GROUP];
  const uint self = get_local_id(0);

  tile[self] = data[get_global_id(0)];
  data[get_global_id(0)] = tile[GROUP - 1 - self];
}
