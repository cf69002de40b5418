#pragma once

#include "prove/model/access_model.h"
#include "prove/model/launch_space.h"
#include "prove/solve/solver.h"
#include "prove/terms/substitution.h"

#include <vector>

namespace lockstep::prove {

/// A model, and the means to ask about one or two of its threads. Terms as they stand in the model
/// speak of the first thread; a substitution restates them for the second.
struct Problem {
  Problem(const ir::Kernel &source, const LaunchSpace &launches, const AccessModel &modelled,
          Term standing, Solver &decider);

  /// That the thread is at a point, with those facts known there that bear on `about`.
  [[nodiscard]] Term being(const Point &at, std::vector<Term> about) const;
  /// That a claim fails on one side.
  [[nodiscard]] Term below(const Claim &claim) const;
  [[nodiscard]] Term above(const Claim &claim) const;

  /// That the second thread has another local id, or is in another group.
  [[nodiscard]] Term otherThread();
  [[nodiscard]] Term otherGroup();
  [[nodiscard]] Term sameWarp(Int width);
  /// That the first thread's execution of an instruction comes before the second's, in lock-step.
  [[nodiscard]] Term precedes(ir::ValueId first, ir::BlockId firstBlock, ir::ValueId second,
                              ir::BlockId secondBlock, std::size_t sharedLoops);

  const ir::Kernel &kernel;
  const LaunchSpace &space;
  const AccessModel &model;
  TermPool &pool;
  Solver &solver;
  /// True of every thread, before it starts.
  Term background;

  /// Another thread of the group, in the same iterations.
  Substitution alongside;
  /// Another thread of the group, in any iterations.
  Substitution inGroup;
  /// Any other thread, in any iterations.
  Substitution anywhere;
};

/// A variable like this one, but distinct from it.
[[nodiscard]] Term twinOf(Term variable);

} // namespace lockstep::prove
