#include "prove/solve/z3_backend.h"

#include "prove/solve/context.h"
#include "prove/solve/encoding.h"
#include "prove/solve/lemmas.h"
#include "prove/terms/logic.h"

namespace lockstep::prove {
namespace {

/// Bit-blasting counts many more steps a second than arithmetic does.
constexpr unsigned bitVectorWorkFactor = 8;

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

Z3Backend::Z3Backend(Deadline limit) : deadline(limit) {}
Z3Backend::~Z3Backend() = default;

Solution Z3Backend::solve(Term formula, std::span<const Term> wanted, unsigned work) {
  if (!context)
    context = std::make_unique<z3::context>();
  IntegerEncoding integers(*context);
  Solution solution = check(z3::solver(*context, z3::solver::simple()), integers,
                            formula && nonlinearLemmas(formula), wanted, work, deadline);
  const bool inexact = formula->has(trait::bitwise);
  if (solution.answer == Answer::Unsatisfiable ||
      (solution.answer == Answer::Satisfiable && !inexact))
    return solution;

  Context bounds(formula);
  BitVectorEncoding bits(*context, bounds);
  if (!bits.canEncode(std::span(&formula, 1)) || !bits.canEncode(wanted))
    return solution;
  Solution exact = check(z3::solver(*context, "QF_UFBV"), bits, formula, wanted,
                         work * bitVectorWorkFactor, deadline);
  return exact.answer == Answer::Unknown ? solution : exact;
}

} // namespace lockstep::prove
