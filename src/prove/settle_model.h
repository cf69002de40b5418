#pragma once

#include "prove/check/size_bounds.h"
#include "prove/model/access_model.h"
#include "prove/model/launch_space.h"
#include "prove/solve/solver.h"
#include "support/checks.h"

namespace lockstep::prove {

/// A model whose hypotheses are all proved, under `bounds`.
struct SettledModel {
  LaunchSpace space;
  AccessModel model;
  /// True of every thread: its ids are in range, and values are as the preconditions pin them.
  Term background;
  /// Ties each pinned cell of memory to its value; only a witness needs that.
  Term pinnedCells;

  SizeBounds bounds;
  std::set<ir::ObjectId> distrusted;
};

/// Builds models, giving up each hope that cannot be proved, until one is sound.
[[nodiscard]] SettledModel settleModel(const ir::Kernel &kernel, LaunchSpace space,
                                       const Checks &checks, Term precondition, Solver &solver);

} // namespace lockstep::prove
