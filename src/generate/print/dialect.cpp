#include "generate/print/dialect.h"

#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;

/// Whether a blank stands outside all brackets, as it does around each binary operator.
bool hasOuterOperator(std::string_view text) {
  int depth = 0;
  return std::ranges::any_of(text, [&](char letter) {
    depth += std::string_view("([{").contains(letter) ? 1 : 0;
    depth -= std::string_view(")]}").contains(letter) ? 1 : 0;
    return depth == 0 && letter == ' ';
  });
}

std::string grouped(std::string text) {
  return hasOuterOperator(text) ? std::format("({})", text) : text;
}

} // namespace

std::string Dialect::tight(std::string text) {
  return std::string_view("(-~*&+").contains(text.front()) ? std::format("({})", text)
                                                           : grouped(std::move(text));
}

std::string Dialect::literal(Scalar scalar, const std::string &digits) {
  if (launch::isReal(scalar))
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") +
           (scalar == Scalar::Float ? "f" : "");
  if (widthOf(scalar) < 32)
    return std::format("({}){}", typeName({scalar}), digits);
  const std::string suffix = std::format("{}{}", launch::isSigned(scalar) ? "" : "U",
                                         widthOf(scalar) == 64 ? longSuffix() : "");
  // The least value has no literal of its own.
  const launch::Bits greatest = launch::maskOf(scalar) / 2;
  if (launch::isSigned(scalar) && digits == launch::textOf(greatest + 1, scalar))
    return std::format("(-{}{} - 1)", greatest, suffix);
  return digits + suffix;
}

std::string Dialect::assignment(const Statement &statement) {
  return std::format("{} {} {}", text(statement.operands[0]), statement.text,
                     text(statement.operands[1]));
}

std::string Dialect::asInC(const Expression &expression, std::vector<std::string> operands) {
  switch (expression.kind) {
  case Kind::Constant: return literal(expression.type.scalar, expression.text);
  case Kind::Prefix:
    return expression.text +
           (operands[0].starts_with('-') ? tight(operands[0]) : grouped(operands[0]));
  case Kind::Binary:
    return std::format("{} {} {}", grouped(operands[0]), expression.text, grouped(operands[1]));
  case Kind::Choice:
    return std::format("{} ? {} : {}", grouped(operands[0]), grouped(operands[1]),
                       grouped(operands[2]));
  case Kind::Cast:
    return std::format("({}){}", typeName({expression.type.scalar}), grouped(operands[0]));
  case Kind::Call:
  case Kind::Builtin: return std::format("{}({})", expression.text, join(operands, ", "));
  case Kind::Index: return std::format("{}[{}]", tight(operands[0]), operands[1]);
  case Kind::Member: return tight(operands[0]) + expression.text;
  case Kind::List: return std::format("{{{}}}", join(operands, ", "));
  default: return expression.text;
  }
}

} // namespace lockstep::generate
