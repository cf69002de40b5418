#include "simulate/simulator.h"

#include "support/memory.h"

#include <algorithm>

#include <sched.h>

namespace lockstep::simulate {

unsigned hostThreads() {
  // std::thread would also count the cores that this process may not use.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return 1;
  return static_cast<unsigned>(std::max(CPU_COUNT(&allowed), 1));
}

std::uint64_t memoryBudget() {
  // Past this, the records of a history would outgrow their numbers.
  constexpr std::uint64_t most = std::uint64_t{64} << 30;
  return std::min(most, usableBytes() / 2);
}

} // namespace lockstep::simulate
