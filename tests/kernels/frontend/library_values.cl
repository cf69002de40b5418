// The assertions are about values that the library computes. Each kernel ends in one that fails, so
// a defect there, and only there, shows that a run got through all the others.
// RUN: %exits 1 %lockstep verify %s -cl-std=CL2.0 --block 20,2 --grid 1 > %t
// RUN: FileCheck %s --implicit-check-not=error: < %t

__attribute__((intel_reqd_sub_group_size(16))) kernel void values(void) {
  const uint t = get_local_linear_id();
  const uint lane = t % 16;
  const uint size = t < 32 ? 16 : 8;
  __assert(get_sub_group_local_id() == lane && get_sub_group_id() == t / 16);
  __assert(get_sub_group_size() == size && get_num_sub_groups() == 3);

  const uint4 odd = sub_group_ballot(t & 1);
  const uint before = sub_group_ballot_exclusive_scan(odd);
  const uint highest = sub_group_ballot_find_msb(odd);
  const uint4 above = get_sub_group_gt_mask();
  __assert(odd.x == (0xaaaa >> (16 - size)) && odd.y == 0);
  __assert(before == lane / 2 && highest == size - 1 && above.x == (1 << 16) - (2 << lane));

  const int sum = sub_group_scan_inclusive_add(2);
  const uint corner = work_group_broadcast(t, 3, 1);
  const uint turned = sub_group_clustered_rotate(lane, -1, 4);
  const int all = sub_group_all(t != 5);
  const int leads = sub_group_elect();
  __assert(sum == 2 * lane + 2 && corner == 23 && turned == (lane & 12) + (lane + 3) % 4);
  __assert(all == (t >= 16) && leads == (lane == 0));
  if (size == 16) {
    const uint down = intel_sub_group_shuffle_down(lane, lane + 16, 3);
    const uint up = intel_sub_group_shuffle_up(lane, lane + 16, 3);
    __assert(down == lane + 3 && up == lane + 13);
  }
  barrier(0);
  // CHECK: :[[#@LINE+1]]:3: error: {{.*}}[assertion]
  __assert(t != 39);
}
