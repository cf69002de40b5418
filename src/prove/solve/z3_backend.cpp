#include "prove/solve/z3_backend.h"

#include "prove/solve/context.h"
#include "prove/solve/encoding.h"
#include "prove/solve/lemmas.h"
#include "prove/terms/logic.h"
#include "support/huge_pages.h"

namespace lockstep::prove {
namespace {

/// Bit-blasting counts many more steps a second than arithmetic does.
constexpr unsigned bitVectorWorkFactor = 30;
/// Building wide multipliers takes seconds that no budget counts, and seldom gives an answer.
constexpr unsigned workForGate = 8;
constexpr unsigned mostGates = 30'000;
constexpr unsigned firstBudget = 40'000;
constexpr unsigned budgetGrowth = 6;
/// A new context fills tables of this size, which in small pages takes longer than most questions.
constexpr std::size_t bytesOfContext = std::size_t{20} << 20U;

unsigned millisecondsUntil(Deadline deadline) {
  using std::chrono::milliseconds;
  const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
  if (left <= milliseconds(0))
    throw OutOfTime();
  return static_cast<unsigned>(std::min<milliseconds>(left, std::chrono::hours(24)).count());
}

Solution check(z3::solver solver, Encoding &encode, Term formula, std::span<const Term> wanted,
               unsigned work, Deadline deadline) {
  z3::params limits(solver.ctx());
  limits.set("rlimit", work);
  limits.set("timeout", millisecondsUntil(deadline));
  limits.set("ctrl_c", false);
  solver.set(limits);
  formula.pool().work += std::uint64_t{work};
  solver.add(encode(formula));
  for (const Term term : wanted)
    static_cast<void>(encode(term));
  solver.add(encode.sideConditions());
  switch (solver.check()) {
  case z3::unsat: return {Answer::Unsatisfiable};
  case z3::unknown: millisecondsUntil(deadline); return {Answer::Unknown};
  case z3::sat: break;
  }
  Solution solution{Answer::Satisfiable};
  if (!wanted.empty()) {
    const z3::model model = solver.get_model();
    for (const Term term : wanted)
      solution.values.push_back(encode.valueIn(model, term));
  }
  return solution;
}

} // namespace

Z3Backend::Z3Backend(Deadline limit) : deadline_(limit) {}
Z3Backend::~Z3Backend() = default;

Solution Z3Backend::solve(Term formula, std::span<const Term> wanted, unsigned work, Help help) {
  if (!context_) {
    reserveHugePages(bytesOfContext);
    context_ = std::make_unique<z3::context>();
  }
  const Term withLemmas = formula && definitionsOfDivisions(formula) &&
                          (help == Help::None ? formula : radixLemmasFor(formula));
  Context bounds(help == Help::None ? formula.pool().truth(true) : formula);
  const bool finite = BitVectorEncoding(*context_, bounds).canEncode(std::span(&formula, 1)) &&
                      BitVectorEncoding(*context_, bounds).canEncode(wanted);
  const std::size_t gates = finite ? BitVectorEncoding(*context_, bounds).gatesOf(formula) : 0;
  // Integers settle most questions at once. Of the rest, either theory may be far the quicker.
  Solution rough;
  for (unsigned budget = std::min(work, firstBudget);;
       budget = std::min(work, budget * budgetGrowth)) {
    if (rough.answer == Answer::Unknown) {
      IntegerEncoding integers(*context_);
      rough = check(z3::solver(*context_, z3::solver::simple()), integers, withLemmas, wanted,
                    budget, deadline_);
    }
    if (rough.answer == Answer::Unsatisfiable ||
        (rough.answer == Answer::Satisfiable && !formula->has(trait::bitwise)))
      return rough;
    if (finite && gates <= std::min(budget / workForGate, mostGates)) {
      BitVectorEncoding bits(*context_, bounds);
      Solution exact = check(z3::solver(*context_, "QF_UFBV"), bits, formula, wanted,
                             budget * bitVectorWorkFactor, deadline_);
      if (exact.answer != Answer::Unknown)
        return exact;
    }
    if (budget == work)
      return rough;
  }
}

} // namespace lockstep::prove
