#pragma once

#include "prove/check/hand_off_locks.h"
#include "prove/check/hand_off_signals.h"

#include <map>
#include <optional>
#include <tuple>

namespace lockstep::prove {

/// Proves accesses ordered by a flag, by a counter of arrivals or by a lock. The model allows for
/// that: in a kernel with fences, a thread knows nothing of shared memory after an atomic.
class HandOffs {
public:
  explicit HandOffs(Inquiry &owner);

  /// Whether the place of an access among the fences and atomics can matter.
  [[nodiscard]] bool exist() const { return exist_; }
  /// Whether something orders `a` by the first thread and `b` by the second wherever `race` holds.
  [[nodiscard]] bool order(const Access &a, const Access &b, Term race, Substitution &second);

private:
  [[nodiscard]] bool canBePassedOn(const Access &a, const Access &b) const;
  [[nodiscard]] bool orderBy(Crossing crossing, const Access &a, const Access &b, Term race,
                             Substitution &second);

  Inquiry &inquiry_;
  bool exist_;
  /// Found on first use.
  std::optional<std::vector<Signal>> signals_;
  std::map<std::tuple<ir::ObjectId, ir::Scope, Crossing>, std::vector<Lock>> locks_;
};

} // namespace lockstep::prove
