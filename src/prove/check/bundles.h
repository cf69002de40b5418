#pragma once

#include "prove/check/ordering.h"

#include <deque>
#include <set>
#include <span>
#include <vector>

namespace lockstep::prove {

/// Accesses whose offsets differ only by amounts that all threads share, as in an unrolled loop.
/// One question about two bundles can settle every pair of their members.
struct Bundle {
  /// Set if there is just one access; otherwise the bundle has two halves.
  const PlacedAccess *only = nullptr;
  std::array<const Bundle *, 2> halves{};
  std::size_t size = 1;

  bool writes = false;
  /// These two are the same for all members.
  bool hasCopy = false;
  bool anyLane = false;
  Int bytes = 0;
  /// True if any member is made.
  Term made;
  /// Between them these take every member's offset. They differ only in their free variables, so
  /// that two threads can each have one.
  std::array<Term, 2> offsets;
  /// The barriers that any member may follow.
  std::set<ir::ValueId> lastBarriers;
};

class Bundles {
public:
  explicit Bundles(std::span<const PlacedAccess> accesses);

  /// Each access is in exactly one of these.
  [[nodiscard]] const std::vector<const Bundle *> &roots() const { return largest_; }

private:
  const Bundle &bundle(std::span<const PlacedAccess *const> members);

  std::deque<Bundle> all_;
  std::vector<const Bundle *> largest_;
};

} // namespace lockstep::prove
