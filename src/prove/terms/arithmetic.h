#pragma once

#include "prove/terms/term.h"

namespace lockstep::prove {

[[nodiscard]] Term operator+(Term a, Term b);
[[nodiscard]] Term operator-(Term a, Term b);
/// A product too large to multiply out is an uninterpreted function of its factors.
[[nodiscard]] Term operator*(Term a, Term b);
[[nodiscard]] Term operator+(Term a, Int b);
[[nodiscard]] Term operator*(Term a, Int b);
[[nodiscard]] inline Term operator-(Term a, Int b) { return a + -b; }
[[nodiscard]] inline Term operator-(Term a) { return a * -1; }

/// Division rounding down, and what it leaves. The result means nothing unless `divisor >= 1`.
[[nodiscard]] Term quotient(Term a, Term divisor);
[[nodiscard]] Term remainder(Term a, Term divisor);
[[nodiscard]] Term quotient(Term a, Int divisor);
[[nodiscard]] Term remainder(Term a, Int divisor);
/// Division rounding toward zero, as in C; again for `divisor >= 1`.
[[nodiscard]] Term truncatedQuotient(Term a, Term divisor);
[[nodiscard]] Term truncatedRemainder(Term a, Term divisor);
[[nodiscard]] Term powerOfTwo(Term exponent);

[[nodiscard]] Term choice(Term condition, Term whenTrue, Term whenFalse);
[[nodiscard]] Term minimum(Term a, Term b);
[[nodiscard]] Term maximum(Term a, Term b);
/// 1 where the formula holds, and otherwise 0.
[[nodiscard]] Term indicator(Term formula);

/// A simple term that is congruent to `a`.
[[nodiscard]] Term reduceModulo(Term a, Int modulus);
/// The one value in `target` that is congruent to `a` modulo the size of `target`, given that `a`
/// lies in `known`.
[[nodiscard]] Term wrapInto(Term a, const Range &known, const Range &target);
/// The same value, with each remainder in the sum written by way of its quotient.
[[nodiscard]] Term expandRemainders(Term a);

/// The same value, with `a - d * (a / d)` written as a remainder. Each divisor must be positive.
[[nodiscard]] Term foldRemainders(Term a);
/// The same value, with `a % d + d * (a / d)` written as `a` for each open `d`, which must be
/// positive.
[[nodiscard]] Term joinDigits(Term a);

} // namespace lockstep::prove
