#pragma once

#include "prove/solve/deduction.h"
#include "prove/solve/z3_backend.h"
#include "prove/terms/term.h"

#include <array>
#include <functional>
#include <limits>
#include <span>

namespace lockstep::prove {

enum class Effort : std::uint8_t {
  Quick, ///< With no solver.
  Cheap, ///< Brief if the formula is linear, and otherwise Quick.
  Brief,
  Full,
};

struct Consequence {
  Term premise;
  Term conclusion;
};

/// Decides formulas, cheapest method first. Only Unsatisfiable is certain: a model may rest on
/// something abstracted, and is for the simulator to confirm. Everything here throws OutOfTime.
class Solver {
public:
  explicit Solver(Deadline limit) : deadline_(limit), backend_(limit) {}

  /// With no solver: by deduction and a few cases.
  [[nodiscard]] bool refutesQuickly(Term formula);
  /// By deduction alone.
  [[nodiscard]] bool refutesAtOnce(Term formula);
  [[nodiscard]] bool refutes(Term formula, Effort effort) {
    return decide(formula, effort) == Answer::Unsatisfiable;
  }
  /// What deduction leaves of a formula.
  [[nodiscard]] Term residueOf(Term formula, Indices indices = Indices::AsWritten);
  /// Whether deduction leaves products of open values, which Z3 takes seconds to give up on.
  [[nodiscard]] bool keepsProducts(Term formula) {
    return (residueOf(formula)->traits & (trait::nonlinear | trait::power)) == trait::nonlinear;
  }
  [[nodiscard]] Answer decide(Term formula, Effort effort = Effort::Full);
  [[nodiscard]] Solution findModel(Term formula, std::span<const Term> wanted);

  /// Runs a job until the pool's work passes a limit, and says whether it finished.
  bool finishesBy(std::uint64_t work, const std::function<void()> &job);

  /// All that has been deduced or refuted so far.
  [[nodiscard]] std::vector<Consequence> conclusions() const;

private:
  struct Budget {
    std::span<const Term> wanted;
    /// For each question put to Z3.
    unsigned work = 0;
    int cases = 0;
  };

  [[nodiscard]] bool isRefutedWithoutData(Term formula);

  [[nodiscard]] bool refutesByCases(Term formula, int &casesLeft);
  [[nodiscard]] Solution search(Term formula, const std::function<Term()> &whole, Budget &budget);
  [[nodiscard]] Solution solve(Term formula, std::span<const Term> wanted, unsigned work);

  std::uint64_t workLimit_ = std::numeric_limits<std::uint64_t>::max();
  Deadline deadline_;
  Z3Backend backend_;
  std::array<TermMap<Term>, 2> residues_;
  TermMap<bool> quickAnswers_;
  TermMap<Answer> answers_;
  /// Formulas that a brief effort did not decide.
  TermSet hard_;
};

} // namespace lockstep::prove
