#include "prove/terms/print.h"

#include "prove/terms/polynomial.h"

#include <format>
#include <string_view>

namespace lockstep::prove {
namespace {

std::string asOperand(Term term) {
  const bool bare = term.isConstant() || term->kind == Kind::Apply;
  return bare ? toString(term) : std::format("({})", toString(term));
}

std::string joined(Term term, std::string_view separator, std::string (*show)(Term) = asOperand) {
  std::string text;
  for (const Term operand : term->operands)
    text += std::format("{}{}", text.empty() ? "" : separator, show(operand));
  return text;
}

std::string sumToString(const Polynomial &sum) {
  std::string text;
  const auto append = [&](Int coefficient, const std::string &rest) {
    if (!text.empty())
      text += coefficient < 0 ? " - " : " + ";
    else if (coefficient < 0)
      text += "-";
    text += rest;
  };
  for (const bool positive : {true, false})
    for (const auto &[monomial, coefficient] : sum.addends) {
      if ((coefficient > 0) != positive)
        continue;
      const Int size = magnitude(coefficient);
      const std::string factors =
          monomial->kind == Kind::Product ? toString(monomial) : asOperand(monomial);
      append(coefficient, size == 1 ? factors : std::format("{} * {}", size, factors));
    }
  if (sum.constant != 0 || text.empty())
    append(sum.constant, toString(magnitude(sum.constant)));
  return text;
}

std::string powerToString(Term exponent) {
  constexpr std::string_view logarithm = "log2(";
  const std::string text = asOperand(exponent);
  return exponent->isVariable() && text.starts_with(logarithm)
             ? text.substr(logarithm.size(), text.size() - logarithm.size() - 1)
             : "1 << " + text;
}

/// Moves what is subtracted to the other side.
std::string comparison(Term difference, std::string_view relation, std::string_view mirrored) {
  Polynomial right = Polynomial::of(difference).scaled(-1);
  const Polynomial left = right.extract([](const Addend &x) { return x.coefficient < 0; });
  if (left.addends.empty())
    return std::format("{} {} {}", sumToString({.addends = right.addends}), mirrored,
                       -right.constant);
  return std::format("{} {} {}", sumToString(left.scaled(-1)), relation, sumToString(right));
}

} // namespace

std::string toString(Term term) {
  const std::vector<Term> &operands = term->operands;
  switch (term->kind) {
  case Kind::Constant:
  case Kind::Sum: return sumToString(Polynomial::of(term));
  case Kind::Product: return joined(term, " * ");
  case Kind::Apply:
    return operands.empty()
               ? term->symbol->name
               : std::format("{}({})", term->symbol->name, joined(term, ", ", toString));
  case Kind::Quotient: return joined(term, " / ");
  case Kind::Remainder: return joined(term, " % ");
  case Kind::PowerOfTwo: return powerToString(operands[0]);
  case Kind::BitAnd: return joined(term, " & ");
  case Kind::Choice:
    return std::format("{} ? {} : {}", toString(operands[0]), asOperand(operands[1]),
                       asOperand(operands[2]));
  case Kind::NonNegative: return comparison(operands[0], ">=", "<=");
  case Kind::Zero: return comparison(operands[0], "==", "==");
  case Kind::NonZero: return comparison(operands[0], "!=", "!=");
  case Kind::And: return operands.empty() ? "true" : joined(term, " && ");
  case Kind::Or: return operands.empty() ? "false" : joined(term, " || ");
  }
  return {};
}

} // namespace lockstep::prove
