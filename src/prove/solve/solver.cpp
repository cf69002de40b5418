#include "prove/solve/solver.h"

#include "prove/solve/context.h"
#include "prove/solve/digits.h"
#include "prove/solve/enumeration.h"
#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"

#include <algorithm>
#include <map>
#include <utility>

namespace lockstep::prove {
namespace {

constexpr int quickCases = 12;
/// Z3 is at its weakest on products, so more cases are worth trying first.
constexpr int nonlinearCases = 64;
/// Deduction in digits takes as long as this many cases.
constexpr int casesWorthDigits = 2;
constexpr int mostPowerCases = 600;
constexpr std::size_t widestDisjunctionSplit = 4;
constexpr unsigned proofWork = 1'440'000;
constexpr unsigned modelWork = 240'000;
constexpr unsigned briefWork = 40'000;

class OutOfWork : public std::runtime_error {
public:
  OutOfWork() : std::runtime_error("a search used up its budget") {}
};

/// A power of two that all threads share, such as the stride of a tree reduction.
Term sharedPowerIn(Term formula) {
  Term found;
  if (!formula->has(trait::power))
    return found;
  TermSet seen;
  visitParts(formula, seen, [&](Term part) {
    if (!found.exists() && part->kind == Kind::PowerOfTwo &&
        !part->has(trait::localIds | trait::data))
      found = part;
  });
  return found;
}

/// One value of a power. With it constant, the rest of a formula is mostly linear.
struct PowerCase {
  Term power;
  unsigned exponent = 0;

  [[nodiscard]] Term of(Term formula) const {
    const Term actual = power->operands[0];
    const Term fits = exponent == 0    ? actual <= 0
                      : exponent == 64 ? actual >= 64
                                       : equal(actual, exponent);
    return Substitution(power, formula.pool().constant(twoTo(exponent)))(formula) && fits;
  }
};

std::vector<PowerCase> casesOfPower(Term formula, Term power) {
  Context context(formula);
  const Range range = context.intervalOf(power);
  std::vector<PowerCase> cases;
  for (unsigned exponent = 0; exponent <= 64; ++exponent)
    if (range.contains(twoTo(exponent)))
      cases.push_back({power, exponent});
  return cases;
}

/// Cases that cover the formula: the arms of its smallest disjunction, or of a choice.
std::vector<Term> casesOf(Term formula) {
  // The sign of a size, on which a division depends, is the same case for every thread.
  Term shared;
  TermSet parts;
  if (formula->has(trait::nonlinear))
    visitParts(formula, parts, [&](Term part) {
      if (!shared.exists() && part->kind == Kind::Choice &&
          !part->operands[0]->has(trait::inputs & ~trait::open))
        shared = part->operands[0];
    });
  if (shared.exists())
    return {formula && shared, formula && !shared};

  Term smallest;
  for (const Term part : conjunctsOf(formula))
    if (part->kind == Kind::Or && part->operands.size() <= widestDisjunctionSplit &&
        (!smallest.exists() || part->operands.size() <= smallest->operands.size()))
      smallest = part;
  std::vector<Term> cases;
  if (smallest.exists()) {
    for (const Term arm : smallest->operands)
      cases.push_back(beyond(formula, smallest) && arm);
    return cases;
  }
  TermSet seen;
  visitParts(formula, seen, [&](Term part) {
    if (cases.empty() && part->kind == Kind::Choice)
      cases = {formula && part->operands[0], formula && !part->operands[0]};
  });
  return cases;
}

} // namespace

bool Solver::finishesBy(std::uint64_t work, const std::function<void()> &job) {
  const std::uint64_t outer = std::exchange(workLimit_, work);
  bool finished = true;
  try {
    job();
  } catch (const OutOfWork &) {
    finished = false;
  } catch (...) {
    workLimit_ = outer;
    throw;
  }
  workLimit_ = outer;
  return finished;
}

Term Solver::residueOf(Term formula, Indices indices) {
  if (formula.isFalse())
    return formula;
  if (indices == Indices::InDigits) {
    if (const Term part = aboutIndices(formula); takesIndexApart(part))
      formula = part;
    else
      indices = Indices::AsWritten;
  }
  TermMap<Term> &residues = residues_[std::to_underlying(indices)];
  if (std::chrono::steady_clock::now() > deadline_)
    throw OutOfTime();
  if (const auto found = residues.find(formula); found != residues.end())
    return found->second;
  if (formula.pool().work > workLimit_)
    throw OutOfWork();
  try {
    return residues[formula] = deduce(formula, indices);
  } catch (const TooComplex &) {
    return residues[formula] = formula;
  }
}

bool Solver::refutesAtOnce(Term formula) { return residueOf(formula).isFalse(); }

bool Solver::refutesByCases(Term formula, int &casesLeft) {
  const Term residue = residueOf(formula);
  if (residue.isFalse())
    return true;
  if (takesIndexApart(residue)) {
    if (residueOf(formula, Indices::InDigits).isFalse())
      return true;
    casesLeft -= casesWorthDigits;
  }
  if (--casesLeft < 0)
    return false;
  if (const Term power = sharedPowerIn(residue); power.exists())
    return std::ranges::all_of(casesOfPower(residue, power), [&](const PowerCase &one) {
      return refutesByCases(one.of(residue), casesLeft);
    });
  const std::vector<Term> cases = casesOf(residue);
  return !cases.empty() &&
         std::ranges::all_of(cases, [&](Term one) { return refutesByCases(one, casesLeft); });
}

bool Solver::refutesQuickly(Term formula) {
  if (const auto found = quickAnswers_.find(formula); found != quickAnswers_.end())
    return found->second;
  int casesLeft = quickCases;
  return quickAnswers_[formula] = refutesByCases(formula, casesLeft);
}

/// `whole` gives the original formula in the current case, of which `formula` is a consequence.
Solution Solver::search(Term formula, const std::function<Term()> &whole, Budget &budget) {
  const Term residue = residueOf(formula);
  if (residue.isFalse())
    return {Answer::Unsatisfiable};
  if (--budget.cases < 0)
    return {Answer::Unknown};
  if (const Term power = sharedPowerIn(residue); power.exists()) {
    for (const PowerCase &one : casesOfPower(residue, power))
      if (Solution solution = search(
              one.of(residue), [&] { return one.of(whole()); }, budget);
          solution.answer != Answer::Unsatisfiable)
        return solution;
    return {Answer::Unsatisfiable};
  }
  int cases = residue->has(trait::nonlinear) ? nonlinearCases : quickCases;
  if (refutesByEnumeration(residue) || refutesByCases(residue, cases))
    return {Answer::Unsatisfiable};
  if (budget.wanted.empty()) {
    Solution solution = backend_.solve(residue, {}, budget.work);
    if (solution.answer != Answer::Satisfiable)
      return solution;
  }
  // Deduction may have dropped a variable that a model needs, or a fact that the proof does.
  const Term original = whole() && residue;
  if (original.isFalse())
    return {Answer::Unsatisfiable};
  Solution exact = backend_.solve(original, budget.wanted, std::min(budget.work, modelWork));
  return exact.answer == Answer::Unknown && budget.wanted.empty() ? Solution{Answer::Satisfiable}
                                                                  : exact;
}

Solution Solver::solve(Term formula, std::span<const Term> wanted, unsigned work) {
  Budget budget{wanted, work, mostPowerCases};
  try {
    return search(formula, [&] { return formula; }, budget);
  } catch (const TooComplex &) {
    return {Answer::Unknown};
  }
}

Solution Solver::findModel(Term formula, std::span<const Term> wanted) {
  return solve(formula, wanted, modelWork);
}

/// Accesses that differ only in tests of data then ask one question, whose answer is remembered.
bool Solver::isRefutedWithoutData(Term formula) {
  if (!formula->has(trait::data) || !formula->has(trait::power | trait::bitwise) ||
      refutesAtOnce(formula))
    return false;
  std::vector<Term> parts = conjunctsOf(formula);
  std::erase_if(parts, [](Term part) { return part->has(trait::data); });
  return decide(allOf(formula.pool(), parts), Effort::Brief) == Answer::Unsatisfiable;
}

Answer Solver::decide(Term formula, Effort effort) {
  if (const auto found = answers_.find(formula); found != answers_.end())
    return found->second;
  if (effort == Effort::Cheap)
    effort = residueOf(formula)->has(trait::nonlinear) ? Effort::Quick : Effort::Brief;
  if (effort == Effort::Quick)
    return refutesQuickly(formula) ? Answer::Unsatisfiable : Answer::Unknown;
  if (effort == Effort::Brief && hard_.contains(formula))
    return Answer::Unknown;
  if (isRefutedWithoutData(formula))
    return answers_[formula] = Answer::Unsatisfiable;
  const Answer answer = solve(formula, {}, effort == Effort::Brief ? briefWork : proofWork).answer;
  if (answer != Answer::Unknown || effort == Effort::Full)
    answers_[formula] = answer;
  else
    hard_.insert(formula);
  return answer;
}

std::vector<Consequence> Solver::conclusions() const {
  std::map<Term, Term, OlderTerm> strongest;
  for (const auto &[formula, residue] : residues_[std::to_underlying(Indices::AsWritten)])
    if (residue != formula)
      strongest[formula] = residue;
  const auto refute = [&](Term formula, bool isRefuted) {
    if (isRefuted && !formula.isFalse())
      strongest[formula] = formula.pool().truth(false);
  };
  // Any other residue in digits has variables that its formula lacks.
  for (const auto &[formula, residue] : residues_[std::to_underlying(Indices::InDigits)])
    refute(formula, residue.isFalse());
  for (const auto &[formula, isRefuted] : quickAnswers_)
    refute(formula, isRefuted);
  for (const auto &[formula, answer] : answers_)
    refute(formula, answer == Answer::Unsatisfiable);
  std::vector<Consequence> all;
  all.reserve(strongest.size());
  for (const auto &[premise, conclusion] : strongest)
    all.push_back({premise, conclusion});
  return all;
}

} // namespace lockstep::prove
