#pragma once

#include "prove/check/inquiry.h"
#include "prove/check/size_bounds.h"
#include "prove/model/launch_space.h"
#include "prove/prover.h"
#include "prove/solve/solver.h"

namespace lockstep::prove {

/// Proofs about one kernel, which share their terms and what the solver has found.
class Prover {
public:
  Prover(const ir::Kernel &source, const Request &asked)
      : kernel(source), request(asked), solver(asked.deadline),
        space(pool, source, asked.launch, asked.anyBlockSize) {}

  /// For the launches that satisfy a precondition on the open values.
  [[nodiscard]] Outcome run(Term precondition, const Confirm &confirm);

  const ir::Kernel &kernel;
  const Request &request;
  TermPool pool;
  Solver solver;
  LaunchSpace space;

private:
  [[nodiscard]] Outcome attempt(Term precondition, bool exactWraps, const Confirm *confirm,
                                bool quick);

  bool usedAllowance_ = false;
};

} // namespace lockstep::prove
