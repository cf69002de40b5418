#pragma once

#include "prove/model/access_model.h"
#include "prove/model/launch_space.h"
#include "prove/solve/solver.h"
#include "prove/terms/substitution.h"

#include <set>
#include <vector>

namespace lockstep::prove {

/// A model, and the means to ask about one or two of its threads. Terms as they stand in the model
/// speak of the first thread; a substitution restates them for the second.
struct Problem {
  Problem(const ir::Kernel &source, const LaunchSpace &launches, const AccessModel &modelled,
          Term standing, const std::set<ir::ObjectId> &unsteady, Solver &decider);

  /// That the thread is at a point, with those facts known there that bear on `about`.
  [[nodiscard]] Term being(const Point &at, std::vector<Term> about) const;
  /// That a claim fails on one side.
  [[nodiscard]] Term below(const Claim &claim) const;
  [[nodiscard]] Term above(const Claim &claim) const;

  /// That the second thread is another of the same group; is in another group; or is either.
  [[nodiscard]] Term otherThread();
  [[nodiscard]] Term otherGroup();
  [[nodiscard]] Term anyOther();
  /// That both are in one run of so many consecutive threads.
  [[nodiscard]] Term sameTeam(Term width);
  struct Instance {
    ir::ValueId site = 0;
    ir::BlockId block = 0;
  };
  /// That one execution of an instruction comes before another, in lock-step. The caller may know
  /// that the two are never in one run of a loop deeper than `sharedLoops`.
  [[nodiscard]] Term precedes(Instance first, Substitution &asFirst, Instance second,
                              Substitution &asSecond,
                              std::size_t sharedLoops = trait::maxLoopDepth) const;

  const ir::Kernel &kernel;
  const LaunchSpace &space;
  const AccessModel &model;
  TermPool &pool;
  Solver &solver;
  /// True of every thread, before it starts.
  Term background;
  /// Objects that may change with no race being found.
  const std::set<ir::ObjectId> &distrusted;

  /// The first thread.
  Substitution itself;
  /// Any other thread, in the same iterations.
  Substitution inStep;
  /// Another thread of the group, in the same iterations.
  Substitution alongside;
  /// Another thread of the group, in any iterations.
  Substitution inGroup;
  /// Any other thread, in any iterations.
  Substitution anywhere;

private:
  bool speaksOfOthers_;
};

} // namespace lockstep::prove
