#include "prove/solve/encoding.h"

#include "prove/terms/logic.h"

namespace lockstep::prove {

z3::expr IntegerEncoding::number(Int value) { return context.int_val(toString(value).c_str()); }

z3::expr IntegerEncoding::bounded(const z3::expr &value, const Range &range) {
  if (range.lo > -infinity)
    constraints.push_back(value >= number(range.lo));
  if (range.hi < infinity)
    constraints.push_back(value <= number(range.hi));
  return value;
}

z3::expr IntegerEncoding::encodeInteger(Term term) {
  z3::expr_vector parts(context);
  for (const Term operand : term->operands)
    parts.push_back((*this)(operand));
  switch (term->kind) {
  case Kind::Sum: {
    z3::expr_vector addends(context);
    for (int i = 0; const Int coefficient : term->coefficients) {
      const z3::expr part = parts[i++];
      addends.push_back(coefficient == 1 ? part : number(coefficient) * part);
    }
    if (term->value != 0)
      addends.push_back(number(term->value));
    return z3::sum(addends);
  }
  case Kind::Product: {
    z3::expr product = number(1);
    for (const z3::expr &factor : parts)
      product = product.is_numeral() ? factor : product * factor;
    return product;
  }
  case Kind::Apply:
    return bounded(applySymbol(*term->symbol, parts, context.int_sort()), term->range);
  case Kind::Quotient:
  case Kind::Remainder: return encodeDivision(term);
  case Kind::PowerOfTwo: {
    z3::expr power = number(term->range.hi);
    for (int exponent = static_cast<int>(bitLength(term->range.hi)) - 2; exponent >= 0; --exponent)
      power = z3::ite(parts[0] <= exponent, number(twoTo(static_cast<unsigned>(exponent))), power);
    return power;
  }
  case Kind::BitAnd: return encodeBitAnd(term);
  case Kind::Choice: return z3::ite(parts[0], parts[1], parts[2]);
  default: return number(term->value);
  }
}

z3::expr IntegerEncoding::encodeDivision(Term term) {
  const z3::expr dividend = (*this)(term->operands[0]);
  const z3::expr divisor = (*this)(term->operands[1]);
  const bool isQuotient = term->kind == Kind::Quotient;
  if (term->operands[1].isConstant())
    return isQuotient ? dividend / divisor : z3::mod(dividend, divisor);
  // The solver adds the definition as a lemma, multiplied out like every other product.
  const z3::sort integer = context.int_sort();
  return bounded(context.function(isQuotient ? "quotient" : "remainder", integer, integer,
                                  integer)(dividend, divisor),
                 term->range);
}

z3::expr IntegerEncoding::encodeBitAnd(Term term) {
  const z3::expr a = (*this)(term->operands[0]);
  const z3::expr b = (*this)(term->operands[1]);
  const z3::sort integer = context.int_sort();
  const z3::expr both = context.function("and", integer, integer, integer)(a, b);
  for (const z3::expr &operand : {a, b})
    constraints.push_back(z3::implies(operand >= 0, both >= 0 && both <= operand));
  return bounded(both, term->range);
}

Int IntegerEncoding::valueIn(const z3::model &model, Term term) {
  return integerOf(model.eval((*this)(term), true));
}

} // namespace lockstep::prove
