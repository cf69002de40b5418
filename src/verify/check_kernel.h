#pragma once

#include "ir/kernel.h"
#include "launch/launch.h"
#include "support/checks.h"
#include "verify/result.h"

#include <chrono>

namespace lockstep::verify {

struct KernelOptions {
  /// Arguments that the kernel does not have are passed over.
  launch::Family launch;
  /// Host code fixed some of `launch`, so a witness may still need values that it never passes.
  bool launchIsFromHost = false;
  Checks checks;
  /// Let a block exceed the hardware's limit.
  bool anyBlockSize = false;
  /// Give each defect its `replay`.
  bool recordsReplays = false;
  /// Give each race its `picture`.
  bool drawsRaces = false;
  /// Find what an accepted finding would hide: further defects, and `doubtsBehind`.
  bool looksBehindFindings = false;
  /// Check the prover against Z3 and the simulator, and throw if it is wrong.
  bool checksSelf = false;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
};

/// Proves or refutes one kernel. Leaves `file`, `name` and `line` for the caller to fill.
/// Throws InputError for an impossible launch, a bad argument value or contradictory preconditions.
[[nodiscard]] KernelResult checkKernel(const ir::Kernel &kernel, const KernelOptions &options);

} // namespace lockstep::verify
