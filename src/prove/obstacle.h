#pragma once

#include "prove/check/problem.h"
#include "prove/prover.h"

#include <vector>

namespace lockstep::prove {

/// The first question that a proof left open.
struct Obstacle {
  Suspicion suspicion;
  /// That the defect occurs. There is none if no condition could help.
  Term question;
  std::size_t questionsBefore = 0;
  /// What runs a condition must leave possible: those that come to the suspect instructions in a
  /// launch of ordinary size, and those that come to them again in each loop around.
  std::vector<Term> runs;
  std::vector<Term> repeats;
  bool objectIsRead = false;
  bool hasUnreadLayout = false;
};

/// That the launch has a full warp and several groups, as far as what is `known` lets it.
[[nodiscard]] Term roomyLaunch(const LaunchSpace &space, Term known, Solver &solver);

[[nodiscard]] Obstacle obstacleOf(Problem &problem, const Suspicion &suspicion, Term question);

} // namespace lockstep::prove
