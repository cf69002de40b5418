#pragma once

#include "frontend/recovery/damage.h"

namespace lockstep::frontend {

/// A file's errors and what they spoilt, for whoever reads its host code.
struct Wreck {
  std::span<const Fault> faults;
  const std::vector<Unit> &units;
  const TokenLog &tokens;
  const Damage &damage;
};

} // namespace lockstep::frontend
