#pragma once

#include "prove/audit/audit.h"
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

  /// A first look at all launches. Divisors of unknown sign make every question many times larger,
  /// so it takes them to be positive for as long as that leaves something open.
  [[nodiscard]] Outcome glance(const Confirm &confirm);

  /// An attempt at a proof that looks for no witness and states no bounds.
  [[nodiscard]] std::optional<Obstacle> firstObstacle(Term precondition, Effort most);
  struct Divisor {
    Term size;
    bool placesWrite = false;
  };
  /// Those that are made of the open values alone, and may not be positive.
  [[nodiscard]] const std::vector<Divisor> &divisors();
  /// Whether a precondition admits a launch of ordinary size that exercises the sites.
  [[nodiscard]] bool admitsRun(Term precondition, std::span<const ir::ValueId> sites,
                               bool usesOnlyWhatIsWritten, const Exercises &exercises);
  [[nodiscard]] bool mentionsHostValue(Term term) const;
  /// Whether a user could write the formula as a precondition.
  [[nodiscard]] bool canBeStated(Term formula) const;

  const ir::Kernel &kernel;
  const Request &request;
  TermPool pool;
  Solver solver;
  LaunchSpace space;
  Audit audit;
  /// The last precondition that was inferred, unless it speaks of a buffer's entries.
  Term inferred = pool.truth(true);

private:
  [[nodiscard]] Outcome attempt(Term precondition, bool exactWraps, const Confirm *confirm,
                                Effort most);

  std::optional<std::vector<Divisor>> divisors_;
  bool mayNeedExactWraps_ = false;
  Extent extent_ = Extent::Everything;
};

/// That a divisor is positive, and a product of sizes because each of them is.
[[nodiscard]] Term isPositive(Term divisor);

} // namespace lockstep::prove
