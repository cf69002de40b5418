#include "prove/model/trip_count.h"

#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"
#include "prove/terms/substitution.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

/// Enough for any variable to double or halve its way through 64 bits.
constexpr Int mostIterationsTried = 66;

/// `start + slope * counter`
struct Line {
  Term start;
  Int slope = 0;
};

std::optional<Line> lineOf(Term comparison, Kind kind, Term counter) {
  if (comparison->kind != kind)
    return std::nullopt;
  const Int slope = Polynomial::of(comparison->operands[0]).coefficientOf(counter);
  const Term start = comparison->operands[0] - counter * slope;
  if (slope == 0 || start->has(counter->traits))
    return std::nullopt;
  return Line{start, slope};
}

/// That `start + slope * j` is not zero for any j below the counter.
Term hasNotHitZero(const Line &line, Term counter) {
  const Term distance = line.slope > 0 ? -line.start : line.start;
  const Int step = magnitude(line.slope);
  return !(zero(remainder(distance, step)) && distance >= 0 && distance < counter * step);
}

} // namespace

std::optional<Int> constantTripCount(Term stays, Term counter) {
  if (stays->has(trait::inputs & ~counter->traits) || stays->has(trait::unsolved))
    return std::nullopt;
  if (const std::optional<Line> line = lineOf(stays, Kind::NonNegative, counter);
      line && line->slope < 0 && line->start.isConstant())
    return std::max<Int>(0, floorDivide(line->start->value, -line->slope) + 1);
  for (Int trips = 0; trips <= mostIterationsTried; ++trips) {
    const Term goesOn = Substitution(counter, counter.pool().constant(trips))(stays);
    if (!goesOn.isTrue())
      return goesOn.isFalse() ? std::optional(trips) : std::nullopt;
  }
  return std::nullopt;
}

std::optional<Term> uniformTripCount(Term stays, Term counter) {
  const std::optional<Line> line = lineOf(stays, Kind::NonNegative, counter);
  if (!line || line->slope > 0 || !isOfLaunch(line->start))
    return std::nullopt;
  return choice(line->start >= line->slope, quotient(line->start, -line->slope) + 1,
                counter.pool().constant(0));
}

bool countsTowardAnEnd(Term stays, Term counter) {
  return std::ranges::any_of(conjunctsOf(stays), [&](Term part) {
    if (part->kind != Kind::NonNegative)
      return false;
    return (part->operands[0] - Substitution(counter, counter + 1)(part->operands[0]))->range.lo >=
           1;
  });
}

Term stayedSoFar(Term stays, Term counter) {
  TermPool &pool = counter.pool();
  Substitution atFirst(counter, pool.constant(0));
  std::vector<Term> known = {Substitution(counter, counter - 1)(stays)};
  std::vector<Term> always;
  for (const Term part : conjunctsOf(stays)) {
    const std::optional<Line> bound = lineOf(part, Kind::NonNegative, counter);
    if (const std::optional<Line> target = lineOf(part, Kind::NonZero, counter))
      always.push_back(hasNotHitZero(*target, counter));
    else if (!bound || bound->slope > 0)
      known.push_back(atFirst(part));
  }
  always.push_back(counter <= 0 || allOf(pool, known));
  return allOf(pool, always);
}

} // namespace lockstep::prove
