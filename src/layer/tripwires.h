#pragma once

#include "layer/words.h"
#include "trace/record.h"

#include <vector>

struct perf_event_mmap_page; // NOLINT(readability-identifier-naming): the name is Linux's.

namespace lockstep::layer {

struct Thread;

/// The processor's breakpoints, set on a few bytes that a transfer is yet to deliver. They count
/// only for one thread, and only between its calls, so no access of the driver's trips them. Where
/// the system allows no breakpoints, nothing is seen.
class Tripwires {
public:
  Tripwires() = default;
  Tripwires(const Tripwires &) = delete;
  Tripwires &operator=(const Tripwires &) = delete;
  ~Tripwires() { remove(); }

  /// Setting them is slow, so that is done only for the first few transfers of each site.
  void lay(const trace::HostMemory &memory, Word site);
  /// Records the accesses since `reset`.
  void report(Thread &thread);
  void reset();
  void remove();

private:
  struct Wire {
    perf_event_mmap_page *samples = nullptr;
    Word transfer = 0;
    /// The C library's string functions read whole vectors, past the end of a neighbouring string.
    bool ignoresLibrary = false;
  };

  void add(Word address, unsigned type, Wire wire);

  std::vector<Wire> wires_;
  std::vector<Word> sites_;
};

} // namespace lockstep::layer
