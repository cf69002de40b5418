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
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) / 2;
}

} // namespace lockstep::simulate
