// RUN: %dump-ir %s --arch=sm_90 | FileCheck %s
#include <cooperative_groups.h>

// CHECK: unsupported "a thread block cluster ('barrier.cluster.arrive')"
// CHECK: unsupported "a thread block cluster ('mapa')"
__global__ void neighbours() {
  __shared__ int s;
  const auto cluster = cooperative_groups::this_cluster();
  cluster.sync();
  *cluster.map_shared_rank(&s, 0) = 1;
}
