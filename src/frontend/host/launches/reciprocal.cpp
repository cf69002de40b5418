#include "frontend/host/launches/reciprocal.h"

#include <algorithm>
#include <bit>

namespace lockstep::frontend::host {
namespace {

using enum Kind;

constexpr unsigned width = 32;
constexpr Wide period = Wide{1} << width;

unsigned shiftFor(Wide divisor) { return std::bit_width(static_cast<std::uint64_t>(divisor - 1)); }

/// What the first condition in it compares with a constant.
Expr subjectOf(Expr shift) {
  while (shift->kind == Convert || shift->kind == Choice)
    shift = shift->at(0);
  return shift->kind == Less ? shift->at(shift->at(0)->isConstant() ? 1 : 0) : nullptr;
}

/// Whether it depends on `subject` only through comparisons with constants, which it adds.
bool isStepFunction(Expr expr, Expr subject, std::vector<Wide> &steps) {
  if (expr->kind == Less && std::ranges::contains(expr->operands(), subject)) {
    const Expr other = expr->at(expr->at(0) == subject ? 1 : 0);
    steps.push_back(other->value);
    return other->isConstant();
  }
  return expr->isConstant() || (expr != subject && !expr->operands().empty() &&
                                std::ranges::all_of(expr->operands(), [&](Expr part) {
                                  return isStepFunction(part, subject, steps);
                                }));
}

/// Two step functions are equal if they are so around each step of either.
bool isShiftFor(Pool &pool, Expr shift, Expr divisor) {
  std::vector<Wide> steps;
  for (unsigned power = 0; power <= width; ++power)
    steps.push_back(Wide{1} << power);
  if (!isStepFunction(shift, divisor, steps))
    return false;
  for (const Wide step : steps)
    for (const Wide value : {step - 1, step, step + 1})
      if (value >= std::max<Wide>(divisor->low, 1) && value <= divisor->high &&
          !pool.substitute(shift, {{divisor, pool.constant(value, unsignedType)}})
               ->is(shiftFor(value)))
        return false;
  return true;
}

Expr constantDivisor(Pool &pool, Wide multiplier, Wide shift) {
  if (shift < 0 || shift > width)
    return nullptr;
  const Wide divisor = (period << shift) / (period + multiplier) + 1;
  const bool matches = divisor < period && shiftFor(divisor) == shift &&
                       period * ((Wide{1} << shift) - divisor) / divisor + 1 == multiplier;
  return matches ? pool.constant(divisor, unsignedType) : nullptr;
}

} // namespace

Expr divisorBehind(Pool &pool, Expr multiplier, Expr shift) {
  if (multiplier->type != unsignedType)
    return nullptr;
  if (multiplier->isConstant() && shift->isConstant())
    return constantDivisor(pool, multiplier->value, shift->value);
  // The first operand of `a OP constant`.
  const auto before = [](Expr expr, Kind kind, Wide constant) {
    return expr->kind == kind && expr->at(1)->is(constant) ? expr->at(0) : nullptr;
  };
  const Expr quotient = multiplier->kind == Convert ? before(multiplier->at(0), Add, 1) : nullptr;
  if (quotient == nullptr || quotient->kind != Div || quotient->type != sizeType)
    return nullptr;
  Expr excess = before(quotient->at(0), Mul, period);
  excess = excess != nullptr ? excess : before(quotient->at(0), Shl, width);
  if (excess == nullptr || excess->kind != Sub || excess->at(1) != quotient->at(1))
    return nullptr;
  const Expr power = excess->at(0);
  const Expr divisor = subjectOf(shift);
  return divisor != nullptr && divisor->type == unsignedType &&
                 pool.convert(divisor, sizeType) == quotient->at(1) && power->kind == Shl &&
                 power->at(0)->is(1) && isShiftFor(pool, power->at(1), divisor) &&
                 isShiftFor(pool, shift, divisor)
             ? divisor
             : nullptr;
}

} // namespace lockstep::frontend::host
