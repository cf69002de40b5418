#pragma once

#include "prove/check/inquiry.h"
#include "prove/check/size_bounds.h"
#include "prove/model/launch_space.h"
#include "prove/obstacle.h"
#include "prove/prover.h"
#include "prove/solve/solver.h"

namespace lockstep::prove {

/// Proofs about one kernel, which share their terms and what the solver has found.
class Attempts {
public:
  Attempts(const ir::Kernel &source, const Request &asked)
      : kernel(source), request(asked), solver(asked.deadline),
        space(pool, source, asked.launch, asked.anyBlockSize) {}

  /// For the launches that satisfy a precondition on the open values.
  [[nodiscard]] Outcome run(Term precondition, const Confirm &confirm, Extent extent,
                            Effort most = Effort::Full);

  /// An attempt at a proof that looks for no witness and states no bounds.
  [[nodiscard]] std::optional<Obstacle> firstObstacle(Term precondition, Effort most);
  /// For each divisor that is made of the open values alone: that it is positive.
  [[nodiscard]] std::vector<Term> divisorsArePositive();
  /// Whether a precondition admits a launch of ordinary size that exercises the sites.
  [[nodiscard]] bool admitsRun(Term precondition, std::span<const ir::ValueId> sites,
                               const Exercises &exercises);
  /// Whether a user could write the formula as a precondition.
  [[nodiscard]] bool canBeStated(Term formula) const;

  const ir::Kernel &kernel;
  const Request &request;
  TermPool pool;
  Solver solver;
  LaunchSpace space;

private:
  [[nodiscard]] Outcome attempt(Term precondition, bool exactWraps, const Confirm *confirm,
                                Effort most);

  bool mayNeedExactWraps_ = false;
  Extent extent_ = Extent::Everything;
};

} // namespace lockstep::prove
