#include "frontend/host/launches/reciprocal.h"

#include <algorithm>
#include <bit>

namespace lockstep::frontend::host {
namespace {

using enum Kind;

constexpr int width = 32;
constexpr Wide period = Wide{1} << width;

int shiftFor(Wide divisor) { return std::bit_width(static_cast<std::uint64_t>(divisor - 1)); }

/// What the first condition in it compares with a constant.
Expr subjectOf(Expr shift) {
  while (shift->kind == Convert || shift->kind == Choice)
    shift = shift->at(0);
  return shift->kind == Less ? shift->at(shift->at(0)->isConstant() ? 1 : 0) : nullptr;
}

/// Whether it chooses among constants by comparing `subject` with others, which it adds.
bool isStepFunction(Expr expr, Expr subject, std::set<Wide> &steps) {
  if (expr->kind == Convert)
    return isStepFunction(expr->at(0), subject, steps);
  if (expr->kind != Choice)
    return expr->isConstant();
  const Expr test = expr->at(0);
  if (test->kind != Less || !std::ranges::contains(test->operands(), subject))
    return false;
  const Expr step = test->at(test->at(0) == subject ? 1 : 0);
  steps.insert(step->value);
  return step->isConstant() && isStepFunction(expr->at(1), subject, steps) &&
         isStepFunction(expr->at(2), subject, steps);
}

/// The value of a step function.
Wide valueAt(Expr expr, Wide subject) {
  if (expr->kind == Convert)
    return expr->type.wrap(valueAt(expr->at(0), subject));
  if (expr->kind != Choice)
    return expr->value;
  const auto side = [&](std::size_t i) {
    return expr->at(0)->at(i)->isConstant() ? expr->at(0)->at(i)->value : subject;
  };
  return valueAt(expr->at(side(0) < side(1) ? 1 : 2), subject);
}

/// Two step functions are equal if they are so around each step of either.
bool isShiftFor(Expr shift, Expr divisor) {
  std::set<Wide> steps;
  for (int power = 0; power <= width; ++power)
    steps.insert(Wide{1} << power);
  if (!isStepFunction(shift, divisor, steps))
    return false;
  for (const Wide step : steps)
    for (const Wide value : {step - 1, step, step + 1})
      if (value >= std::max<Wide>(divisor->low, 1) && value <= divisor->high &&
          valueAt(shift, value) != shiftFor(value))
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
                 power->at(0)->is(1) && isShiftFor(power->at(1), divisor) &&
                 isShiftFor(shift, divisor)
             ? divisor
             : nullptr;
}

} // namespace lockstep::frontend::host
