#include "prove/solve/solver.h"

#include "prove/solve/context.h"
#include "prove/solve/deduction.h"
#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr int quickCases = 12;
constexpr int mostPowerCases = 600;
constexpr std::size_t widestDisjunctionSplit = 4;
constexpr unsigned proofWork = 1'440'000;
constexpr unsigned modelWork = 240'000;
constexpr unsigned briefWork = 40'000;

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

/// The formula for each value that the power can have. With it constant, the rest is mostly linear.
std::vector<Term> casesOfPower(Term formula, Term power) {
  const Term exponent = power->operands[0];
  Context context(formula);
  const Range range = context.intervalOf(power);
  std::vector<Term> cases;
  for (unsigned e = 0; e <= 64; ++e) {
    if (!range.contains(twoTo(e)))
      continue;
    const Term exponentFits = inRange(exponent, {e == 0 ? -infinity : e, e == 64 ? infinity : e});
    const Term rest = Substitution(power, formula.pool().constant(twoTo(e)))(formula);
    const Term pinned = e == 0 || e == 64 ? exponentFits : equal(exponent, e);
    if (const Term both = rest && pinned; !both.isFalse())
      cases.push_back(both);
  }
  return cases;
}

/// Cases that cover the formula: the arms of its smallest disjunction, or of a choice.
std::vector<Term> casesOf(Term formula) {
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

Term Solver::residueOf(Term formula) {
  if (formula.isFalse())
    return formula;
  if (const auto found = residues.find(formula); found != residues.end())
    return found->second;
  if (std::chrono::steady_clock::now() > deadline)
    throw OutOfTime();
  try {
    return residues[formula] = deduce(formula);
  } catch (const TooComplex &) {
    return residues[formula] = formula;
  }
}

bool Solver::refutesAtOnce(Term formula) { return residueOf(formula).isFalse(); }

bool Solver::refutesByCases(Term formula, int &casesLeft) {
  const Term residue = residueOf(formula);
  if (residue.isFalse())
    return true;
  if (--casesLeft < 0)
    return false;
  const Term power = sharedPowerIn(residue);
  const std::vector<Term> cases = power.exists() ? casesOfPower(residue, power) : casesOf(residue);
  return (power.exists() || !cases.empty()) &&
         std::ranges::all_of(cases, [&](Term one) { return refutesByCases(one, casesLeft); });
}

bool Solver::refutesQuickly(Term formula) {
  if (const auto found = quickAnswers.find(formula); found != quickAnswers.end())
    return found->second;
  int casesLeft = quickCases;
  return quickAnswers[formula] = refutesByCases(formula, casesLeft);
}

Solution Solver::search(Term formula, std::span<const Term> wanted, unsigned work, int &casesLeft) {
  const Term residue = residueOf(formula);
  if (residue.isFalse())
    return {Answer::Unsatisfiable};
  // A model must satisfy the formula itself, and a residue may have lost variables.
  const Term current = wanted.empty() ? residue : formula;
  const Term power = sharedPowerIn(current);
  if (!power.exists()) {
    if (refutesQuickly(residue))
      return {Answer::Unsatisfiable};
    return backend.solve(wanted.empty() ? residue : formula && residue, wanted, work);
  }
  for (const Term one : casesOfPower(current, power)) {
    if (!refutesAtOnce(one) && --casesLeft < 0)
      return {Answer::Unknown};
    if (Solution solution = search(one, wanted, work, casesLeft);
        solution.answer != Answer::Unsatisfiable)
      return solution;
  }
  return {Answer::Unsatisfiable};
}

Solution Solver::solve(Term formula, std::span<const Term> wanted, unsigned work) {
  int casesLeft = mostPowerCases;
  try {
    return search(formula, wanted, work, casesLeft);
  } catch (const TooComplex &) {
    return {Answer::Unknown};
  }
}

Solution Solver::findModel(Term formula, std::span<const Term> wanted) {
  return solve(formula, wanted, modelWork);
}

Answer Solver::decide(Term formula, Effort effort) {
  if (const auto found = answers.find(formula); found != answers.end())
    return found->second;
  if (effort == Effort::Brief && hard.contains(formula))
    return Answer::Unknown;
  const unsigned work = effort == Effort::Brief ? briefWork : proofWork;
  Answer answer = solve(formula, {}, work).answer;
  if (answer == Answer::Satisfiable) {
    // Deduction may have dropped a fact that the proof needs.
    const Term anything = formula.pool().constant(0);
    if (solve(formula, std::span(&anything, 1), std::min(work, modelWork)).answer ==
        Answer::Unsatisfiable)
      answer = Answer::Unsatisfiable;
  }
  if (answer != Answer::Unknown || effort == Effort::Full)
    answers[formula] = answer;
  else
    hard.insert(formula);
  return answer;
}

} // namespace lockstep::prove
