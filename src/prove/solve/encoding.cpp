#include "prove/solve/encoding.h"

#include <format>

namespace lockstep::prove {

z3::expr Encoding::operator()(Term term) {
  if (const auto found = translations_.find(term); found != translations_.end())
    return found->second;
  z3::expr translation = term->isFormula() ? encodeFormula(term) : encodeInteger(term);
  translations_.emplace(term, translation);
  return translation;
}

z3::expr Encoding::encodeFormula(Term term) {
  z3::expr_vector parts(context);
  for (const Term operand : term->operands)
    parts.push_back((*this)(operand));
  switch (term->kind) {
  // Z3's operators compare bit-vectors as signed numbers.
  case Kind::NonNegative: return parts[0] >= 0;
  case Kind::Zero: return parts[0] == 0;
  case Kind::NonZero: return !(parts[0] == 0);
  case Kind::And: return z3::mk_and(parts);
  default: return z3::mk_or(parts);
  }
}

z3::expr Encoding::applySymbol(const Symbol &symbol, const z3::expr_vector &arguments,
                               const z3::sort &result) {
  z3::sort_vector domain(context);
  for (const z3::expr &argument : arguments)
    domain.push_back(argument.get_sort());
  const std::size_t number =
      symbolNumbers_.try_emplace(&symbol, symbolNumbers_.size()).first->second;
  const std::string name = std::format("{}!{}", symbol.name, number);
  return context.function(name.c_str(), domain, result)(arguments);
}

Int Encoding::integerOf(const z3::expr &numeral) {
  std::string digits;
  if (!numeral.is_numeral(digits))
    return 0;
  const bool negative = digits.starts_with('-');
  Int value = 0;
  for (const char digit : digits.substr(negative ? 1 : 0))
    value = saturatingProduct(value, 10) + (digit - '0');
  return negative ? -value : value;
}

} // namespace lockstep::prove
