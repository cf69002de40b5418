#pragma once

#include "prove/attempts.h"
#include "prove/infer/simple_conditions.h"

#include <functional>
#include <vector>

namespace lockstep::prove {

using Conditions = std::vector<Term>;
using IsRealistic = std::function<bool(Term precondition, bool mayHideBarrier)>;

/// Finds conditions that prove a kernel. It takes the first question that a proof leaves open, adds
/// what settles that, and starts again.
class ConditionSearch {
public:
  struct Result {
    /// Without a proof, those under which the search came furthest.
    Conditions conditions;
    bool proves = false;
    /// The search gave up, so it is not known that no simple condition exists.
    bool isIncomplete = false;
    /// What the proof took, or what the question at which the search ended is worth.
    Effort effort = Effort::Full;
  };

  /// `isRealistic` has the last word on whether conditions are vacuous.
  ConditionSearch(Attempts &owner, IsRealistic isRealistic);

  [[nodiscard]] Result run();

private:
  /// The conditions on a layout depend on the block, so they are found anew for each.
  struct State {
    Conditions chosen;
    Conditions layout;

    [[nodiscard]] Conditions all() const;
  };

  bool within(std::uint64_t work, int attempts, const std::function<void()> &job);
  [[nodiscard]] std::optional<Obstacle> attempt(const Conditions &conditions);
  [[nodiscard]] std::optional<Obstacle> addLayout(State &state);
  [[nodiscard]] bool settlesByLayout(Obstacle &obstacle, State &state);
  [[nodiscard]] Term plainer(Term condition, Term question);
  [[nodiscard]] bool spares(const Obstacle &obstacle, Term condition);
  [[nodiscard]] bool restsOnHost(const Obstacle &obstacle) const;
  [[nodiscard]] std::vector<Term> remediesFor(const Obstacle &obstacle);
  [[nodiscard]] std::optional<State> exploreRemedies(Obstacle obstacle, const State &state,
                                                     unsigned depth);
  [[nodiscard]] std::optional<State> explore(State state, unsigned depth);
  [[nodiscard]] bool shrinkBlock(const Obstacle &obstacle, State &state);
  void openBlock(State &state);
  void dropImplied(Conditions &conditions, const Conditions &ordinary);
  void weaken(Conditions &conditions, const State &state, const Conditions &ordinary);
  void dropUnneeded(Conditions &conditions, std::size_t begin, std::size_t end);

  Attempts &attempts_;
  TermPool &pool_;
  Solver &solver_;
  SimpleConditions simple_;
  IsRealistic isRealistic_;
  int attemptsLeft_ = 0;

  /// Raised once a question turns out to need a solver.
  Effort effort_ = Effort::Cheap;
  Result furthest_;
  unsigned furthestDepth_ = 0;
  /// A missing barrier that one block showed is not to be hidden by going back to a smaller one.
  Int leastThreads_ = 0;
  bool sawLocalRace_ = false;
};

} // namespace lockstep::prove
