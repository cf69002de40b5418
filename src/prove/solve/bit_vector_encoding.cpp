#include "prove/solve/encoding.h"

#include "prove/solve/context.h"

namespace lockstep::prove {
namespace {

/// Holds every finite range.
constexpr unsigned widest = 122;

unsigned bitsFor(const Range &range) {
  return bitLength(std::max({range.hi, -range.lo - 1, Int{1}})) + 1;
}

z3::expr resize(const z3::expr &value, unsigned width) {
  const unsigned has = value.get_sort().bv_size();
  return has == width  ? value
         : has < width ? z3::sext(value, width - has)
                       : value.extract(width - 1, 0);
}

} // namespace

/// Unlike the context's own ranges, these hold wherever the symbols' bounds do, which is asserted.
Range BitVectorEncoding::rangeOf(Term term) {
  if (term->kind == Kind::Apply)
    return bounds_.intervalOf(term);
  if (const auto found = ranges_.find(term); found != ranges_.end())
    return found->second;
  const Range range =
      rangeFromOperands(*term.operator->(), [&](Term part) { return rangeOf(part); });
  return ranges_[term] = range;
}

unsigned BitVectorEncoding::widthOf(Term term) { return bitsFor(rangeOf(term)); }

bool BitVectorEncoding::canEncode(std::span<const Term> terms) {
  bool finite = true;
  TermSet seen;
  for (const Term term : terms)
    visitParts(term, seen, [&](Term part) { finite = finite && rangeOf(part).finite(); });
  return finite;
}

std::size_t BitVectorEncoding::gatesOf(Term formula) {
  std::size_t gates = 0;
  TermSet seen;
  visitParts(formula, seen, [&](Term part) {
    const bool divides = (part->kind == Kind::Quotient || part->kind == Kind::Remainder) &&
                         !part->operands[1].isConstant();
    if (part->kind != Kind::Product && !divides)
      return;
    const std::size_t width = widthOf(divides ? part->operands[0] : part);
    gates += width * width * (divides ? 2 : part->operands.size() - 1);
  });
  return gates;
}

z3::expr BitVectorEncoding::resized(Term term, unsigned width) {
  return resize((*this)(term), width);
}

z3::expr BitVectorEncoding::number(Int value, unsigned width) {
  return context.bv_val(toString(floorModulo(value, twoTo(width))).c_str(), width);
}

z3::expr BitVectorEncoding::encodeInteger(Term term) {
  const std::vector<Term> &parts = term->operands;
  const unsigned width = widthOf(term);
  switch (term->kind) {
  case Kind::Sum: {
    z3::expr sum = number(term->value, width);
    for (std::size_t i = 0; i < parts.size(); ++i)
      sum = sum + number(term->coefficients[i], width) * resized(parts[i], width);
    return sum;
  }
  case Kind::Product: {
    z3::expr product = number(1, width);
    for (const Term factor : parts)
      product = product * resized(factor, width);
    return product;
  }
  case Kind::Apply: {
    z3::expr_vector arguments(context);
    for (const Term argument : parts)
      arguments.push_back(resized(argument, widest));
    // Every application of a function must have one sort.
    const unsigned full = parts.empty() ? width : std::min(bitsFor(term->range), widest);
    const z3::expr value = applySymbol(*term->symbol, arguments, context.bv_sort(full));
    const Range range = rangeOf(term);
    constraints.push_back(value >= number(range.lo, full) && value <= number(range.hi, full));
    return resize(value, width);
  }
  case Kind::Quotient:
  case Kind::Remainder: return resize(encodeDivision(term), width);
  case Kind::PowerOfTwo: {
    const unsigned wide = std::max({width, widthOf(parts[0]), 8U});
    const z3::expr exponent = resized(parts[0], wide);
    const z3::expr clamped =
        z3::ite(exponent < 0, number(0, wide), z3::ite(exponent > 64, number(64, wide), exponent));
    return resize(z3::shl(number(1, wide), clamped), width);
  }
  case Kind::BitAnd: return resized(parts[0], width) & resized(parts[1], width);
  case Kind::Choice:
    return z3::ite((*this)(parts[0]), resized(parts[1], width), resized(parts[2], width));
  default: return number(term->value, width);
  }
}

z3::expr BitVectorEncoding::encodeDivision(Term term) {
  const Term by = term->operands[1];
  const unsigned width = std::max(widthOf(term->operands[0]), widthOf(by)) + 1;
  const z3::expr dividend = resized(term->operands[0], width);
  const bool isQuotient = term->kind == Kind::Quotient;
  if (by.isConstant() && isPowerOfTwo(by->value))
    return isQuotient ? z3::ashr(dividend, number(bitLength(by->value) - 1, width))
                      : dividend & number(by->value - 1, width);
  const z3::expr given = resized(by, width);
  const z3::expr divisor = z3::ite(given > 0, given, number(1, width));
  const z3::expr rest = z3::smod(dividend, divisor);
  return isQuotient ? (dividend - rest) / divisor : rest;
}

Int BitVectorEncoding::valueIn(const z3::model &model, Term term) {
  return integerOf(model.eval(z3::bv2int((*this)(term), true), true));
}

} // namespace lockstep::prove
