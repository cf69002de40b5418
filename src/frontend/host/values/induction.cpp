#include "frontend/host/values/induction.h"

#include <bit>

namespace lockstep::frontend::host {
namespace {

using enum Kind;

Expr bitsOf(Pool &pool, Expr value) { return pool.convert(value, {value->type.bits, false}); }

Expr hasAtMostOneBit(Pool &pool, Expr value) {
  const Expr bits = bitsOf(pool, value);
  return pool.equal(pool.binary(And, bits, pool.binary(Sub, bits, pool.constant(1, bits->type))),
                    pool.constant(0, bits->type));
}

/// Whether it multiplies or divides by a power of two.
bool shifts(Expr expr) {
  if (expr->at(1) == nullptr || !expr->at(1)->isConstant() || expr->at(1)->value <= 0)
    return false;
  if (expr->kind == Shl || expr->kind == Shr)
    return expr->at(1)->value < Wide{expr->type.bits};
  return (expr->kind == Mul || expr->kind == Div) && std::has_single_bit(expr->at(1)->number());
}

/// Unless it is negative.
bool isKnownToHaveOneBit(Pool &pool, Machine &machine, Expr value) {
  if (shifts(value) && (!value->type.isSigned || value->kind != Shl) &&
      isKnownToHaveOneBit(pool, machine, value->at(0)))
    return true;
  return machine.decide(hasAtMostOneBit(pool, value))->is(1);
}

} // namespace

Expr inductionFact(Pool &pool, Machine &machine, Expr first, Expr next) {
  const Expr value = next->at(0);
  const Expr zero = pool.constant(0, value->type);
  if ((next->kind == Add || next->kind == Sub) && value->type.isSigned)
    return (next->kind == Add) == (next->at(1)->value > 0) ? pool.atMost(first, value)
                                                           : pool.atMost(value, first);
  if (!shifts(next))
    return pool.truth(true);
  Expr fact = pool.atMost(bitsOf(pool, value), bitsOf(pool, first));
  const bool grows = next->kind == Mul || next->kind == Shl;
  const bool mayWrap = grows && (next->kind == Shl || !value->type.isSigned);
  if (grows)
    fact = mayWrap ? pool.truth(true) : pool.atMost(first, value);
  // The one bit moves, until it is shifted out.
  if (isKnownToHaveOneBit(pool, machine, first)) {
    if (mayWrap)
      fact = pool.binary(Or, pool.equal(value, zero),
                         pool.atMost(bitsOf(pool, first), bitsOf(pool, value)));
    fact = pool.binary(And, hasAtMostOneBit(pool, value), fact);
  }
  return pool.binary(Or, pool.binary(Less, first, zero), fact);
}

} // namespace lockstep::frontend::host
