#pragma once

#include "prove/check/divergence.h"
#include "prove/check/problem.h"
#include "prove/model/history.h"
#include "support/checks.h"

#include <optional>
#include <vector>

namespace lockstep::prove {

/// An access, with what comes before it.
struct PlacedAccess {
  const Access *access = nullptr;
  /// That the thread makes the access.
  Term made;
  Origins lastBarrier;
  Origins lastWarpBarrier;
  Origins pendingCopies;
};

[[nodiscard]] History barriersOrdering(const Problem &problem, Fenced memory);
/// Whether two points may follow the same barrier.
[[nodiscard]] bool shareABarrier(const Origins &first, const Origins &second);
/// The cases in which the first thread at one point, and another at a second, passed the same
/// barrier last.
[[nodiscard]] std::vector<Term> sameInterval(const Problem &problem, const Point &firstAt,
                                             const Origins &first, const Point &secondAt,
                                             const Origins &second, Substitution &asSecond);

/// Says when nothing orders two accesses by threads of one group, in one address space.
class Ordering {
public:
  Ordering(Problem &asked, const Checks &wanted, const ExitedThreads &absent, Fenced memory);

  [[nodiscard]] PlacedAccess place(const Access &access) const;
  /// Whether more than the barriers before an access decides what it is ordered with.
  [[nodiscard]] bool dependsOnPosition() const { return copies_ || checks_.lockStepWidth != 0; }
  [[nodiscard]] bool hasCopies() const { return copies_.has_value(); }
  [[nodiscard]] bool hasExits() const { return !exited_.empty(); }
  /// A quick test: if false, `unordered` gives no cases.
  [[nodiscard]] bool mayBeUnordered(const PlacedAccess &first, const PlacedAccess &second) const;
  /// The cases in which `first` by the first thread and `second` by the second are unordered.
  [[nodiscard]] std::vector<Term> unordered(const PlacedAccess &first, const PlacedAccess &second);

private:
  [[nodiscard]] Term unorderedInWarp(const PlacedAccess &first, const PlacedAccess &second);
  [[nodiscard]] std::vector<Term> afterExit(const PlacedAccess &live, const PlacedAccess &exiting);
  [[nodiscard]] std::vector<Term> duringCopy(const PlacedAccess &other, const PlacedAccess &copy);

  Problem &problem_;
  const Checks &checks_;
  const ExitedThreads &exited_;
  History barriers_;
  std::optional<History> warpBarriers_;
  std::optional<History> copies_;
};

} // namespace lockstep::prove
