#pragma once

#include "report/run.h"

#include <cstdint>

namespace lockstep::cli {

enum class ExitStatus : std::uint8_t { Good = 0, Defect = 1, Failure = 2, Undecided = 3 };

/// A defect wins over a failure, and a failure over an undecided kernel.
[[nodiscard]] inline ExitStatus statusOf(const report::Run &run) {
  const auto stands = [&](verify::Verdict verdict) {
    return run.count(verdict) > run.countAccepted(verdict);
  };
  if (stands(verify::Verdict::Defect))
    return ExitStatus::Defect;
  if (run.count(verify::Verdict::Error) != 0 || !run.errors.empty())
    return ExitStatus::Failure;
  if (stands(verify::Verdict::Unknown) && !run.undecidedIsGood)
    return ExitStatus::Undecided;
  return ExitStatus::Good;
}

} // namespace lockstep::cli
