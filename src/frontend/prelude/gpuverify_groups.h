// Cooperative groups, for a kernel that uses them without including their header.
#pragma once
#pragma clang system_header

extern "C" __device__ void __lockstep_grid_barrier();

namespace cooperative_groups {

struct thread_block {
  __device__ void sync() const { __syncthreads(); }
};
struct grid_group {
  __device__ void sync() const { __lockstep_grid_barrier(); }
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
template <class Group>
__device__ void sync(const Group &group) {
  group.sync();
}
template <class Group>
__device__ void synchronize(const Group &group) {
  group.sync();
}

} // namespace cooperative_groups
