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

  /// What runs a condition must leave possible: those that come to the suspect instructions in a
  /// launch of ordinary size, and those that come to them again in each loop around.
  std::vector<Term> runs;
  std::vector<Term> repeats;
  /// For an index that is out of bounds: by how much.
  Term excess;
  /// For an assertion: what its failure needs of the sizes and arguments.
  Term failsFor;
  /// The thread ids in the question.
  LaunchSpace::Dimensions localId;
  LaunchSpace::Dimensions groupId;
  /// In a group, for the defect not to be hidden.
  Int leastThreads = 0;
  /// A read of local memory races with a write, as it does where a barrier is missing.
  bool mayLackBarrier = false;
  bool objectIsRead = false;
  /// The addresses meet or not according to open arguments, in a way that was not understood.
  bool hasUnreadLayout = false;
};

/// That a launch has a full warp and several groups, and that its threads come to the sites and
/// repeat their loops: each as far as that is possible. Adds what that comes to to `visits`.
[[nodiscard]] Term runThrough(Problem &problem, std::span<const ir::ValueId> sites,
                              std::vector<Visit> &visits);

[[nodiscard]] Obstacle obstacleOf(Problem &problem, const Suspicion &suspicion, Term question);

} // namespace lockstep::prove
