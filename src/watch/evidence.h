#pragma once

#include "watch/suspicions.h"

namespace lockstep::watch {

/// What became of a failure that was injected.
enum class Injection : std::uint8_t { NotReached, Made, Retried };

/// All that the judges of a program's processes gather.
struct Evidence {
  std::uint64_t calls = 0;
  std::uint32_t processes = 0;
  Sites sites;
  Findings findings;
  Suspicions suspicions;
  LaunchLog launches;
  /// Those that never returned.
  std::vector<CallId> openCalls;
  /// The builds of the binaries that were read back, by their hashes.
  std::map<Word, std::shared_ptr<const Build>> binaries;
  Injection injection = Injection::NotReached;
};

} // namespace lockstep::watch
