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
  /// One for each size of team that has barriers of its own.
  std::vector<Origins> lastTeamBarriers;
  Origins lastGridBarrier;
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

/// Whether two accesses can race even if one thread asks for both.
[[nodiscard]] bool mayRaceInOneThread(const Access &a, const Access &b);

/// Says when nothing orders two accesses in one address space.
class Ordering {
public:
  Ordering(Problem &asked, const Checks &wanted, const ExitedThreads &absent, Fenced memory);

  [[nodiscard]] PlacedAccess place(const Access &access) const;
  /// Whether more than the barriers before an access decides what it is ordered with.
  [[nodiscard]] bool dependsOnPosition() const {
    return copies_ || hasThreadCopies_ || checks_.lockStepWidth != 0;
  }
  [[nodiscard]] bool hasGroupCopies() const { return copies_.has_value(); }
  [[nodiscard]] bool hasExits() const { return !exited_.empty(); }
  /// A quick test: if false, `unordered` gives no cases.
  [[nodiscard]] bool mayBeUnordered(const PlacedAccess &first, const PlacedAccess &second) const;
  /// The cases in which `first` by the first thread and `second` by another of its group are
  /// unordered.
  [[nodiscard]] std::vector<Term> unordered(const PlacedAccess &first, const PlacedAccess &second);

  /// The same for a thread of another group.
  [[nodiscard]] std::vector<Term> unorderedInGrid(const PlacedAccess &first,
                                                  const PlacedAccess &second);

private:
  struct TeamBarriers {
    Term width;
    History history;
  };

  [[nodiscard]] Term widthOrdered(const Event &event);
  [[nodiscard]] std::vector<Term> notSeparated(const Access &a, const Origins &first,
                                               const Access &b, const Origins &second);
  [[nodiscard]] std::vector<Term> stillPending(const Access &copy, const Access &later,
                                               const Origins &barriers);
  [[nodiscard]] Term unorderedInTeams(const PlacedAccess &first, const PlacedAccess &second);
  [[nodiscard]] Term unorderedInThread(const Access &a, const Access &b);
  [[nodiscard]] std::vector<Term> afterExit(const PlacedAccess &live, const PlacedAccess &exiting);
  [[nodiscard]] std::vector<Term> duringCopy(const PlacedAccess &other, const PlacedAccess &copy);

  Problem &problem_;
  const Checks &checks_;
  const ExitedThreads &exited_;
  History barriers_;
  std::vector<TeamBarriers> teams_;
  std::optional<History> gridBarriers_;
  std::optional<History> copies_;
  bool hasThreadCopies_;
};

} // namespace lockstep::prove
