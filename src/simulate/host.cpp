#include "simulate/simulator.h"

#include <algorithm>

#include <sched.h>
#include <unistd.h>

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
  return std::min(most, static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                            static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) / 2);
}

} // namespace lockstep::simulate
