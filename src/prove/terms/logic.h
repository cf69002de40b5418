#pragma once

#include "prove/terms/arithmetic.h"
#include "prove/terms/term.h"

#include <vector>

namespace lockstep::prove {

[[nodiscard]] Term nonNegative(Term a);
[[nodiscard]] Term zero(Term a);
[[nodiscard]] Term operator!(Term formula);
[[nodiscard]] Term allOf(TermPool &pool, const std::vector<Term> &formulas);
[[nodiscard]] Term anyOf(TermPool &pool, const std::vector<Term> &formulas);
[[nodiscard]] Term formulaChoice(Term condition, Term whenTrue, Term whenFalse);
[[nodiscard]] Term inRange(Term a, const Range &range);

/// The formulas of which this is the conjunction.
[[nodiscard]] std::vector<Term> conjunctsOf(Term formula);
/// What is left to say of `formula` once the conjuncts of `given` are known.
[[nodiscard]] Term beyond(Term formula, Term given);
/// A term as it is where the conjuncts of `given` hold, with the choices that they decide made.
[[nodiscard]] Term decidedBy(Term term, Term given);
/// The conjuncts that all the formulas have.
[[nodiscard]] Term sharedConjuncts(const std::vector<Term> &formulas);

[[nodiscard]] inline Term operator&&(Term a, Term b) { return allOf(a.pool(), {a, b}); }
[[nodiscard]] inline Term operator||(Term a, Term b) { return anyOf(a.pool(), {a, b}); }
[[nodiscard]] inline Term implies(Term a, Term b) { return b.isTrue() ? b : !a || b; }

[[nodiscard]] inline Term equal(Term a, Term b) { return zero(a - b); }
[[nodiscard]] inline Term operator>=(Term a, Term b) { return nonNegative(a - b); }
[[nodiscard]] inline Term operator<=(Term a, Term b) { return b >= a; }
[[nodiscard]] inline Term operator>(Term a, Term b) { return a - 1 >= b; }
[[nodiscard]] inline Term operator<(Term a, Term b) { return b > a; }
[[nodiscard]] inline Term equal(Term a, Int b) { return zero(a - b); }
[[nodiscard]] inline Term operator>=(Term a, Int b) { return nonNegative(a - b); }
[[nodiscard]] inline Term operator<=(Term a, Int b) { return nonNegative(-a + b); }
[[nodiscard]] inline Term operator>(Term a, Int b) { return a >= b + 1; }
[[nodiscard]] inline Term operator<(Term a, Int b) { return a <= b - 1; }

} // namespace lockstep::prove
