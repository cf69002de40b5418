#include "frontend/host/values/expr_text.h"

#include <format>

namespace lockstep::frontend::host {
namespace {

using enum Kind;

/// Operators of a higher level bind more tightly.
struct Operator {
  std::string_view text;
  int level = 0;
};

constexpr int comparisonLevel = 3;
constexpr int unaryLevel = 8;

Operator operatorOf(Expr expr) {
  const bool isLogic = expr->type == boolType;
  switch (expr->kind) {
  case Mul: return {"*", 7};
  case Div: return {"/", 7};
  case Rem: return {"%", 7};
  case Offset:
  case Add: return {"+", 6};
  case Sub: return {"-", 6};
  case Shl: return {"<<", 5};
  case Shr: return {">>", 5};
  case And: return isLogic ? Operator{"&&", 2} : Operator{"&", 0};
  case Or: return isLogic ? Operator{"||", 1} : Operator{"|", 0};
  default: return {"^", 0};
  }
}

std::string typeName(Type type) {
  return type == boolType ? "bool" : std::format("{}int{}_t", type.isSigned ? "" : "u", type.bits);
}

class Writer {
public:
  explicit Writer(const std::function<std::string(Expr)> &nameOfLeaf) : nameOfLeaf_(nameOfLeaf) {}

  std::string write(Expr expr, int context) const {
    switch (expr->kind) {
    case Constant: return std::format("{}", expr->value);
    case Convert:
      if (expr->at(0)->fits(expr->type) ||
          expr->type.bits >= std::max(unsignedType.bits, expr->at(0)->type.bits))
        return write(expr->at(0), context);
      return std::format("({}){}", typeName(expr->type), write(expr->at(0), unaryLevel));
    case Min:
    case Max:
      return std::format("{}({}, {})", expr->kind == Min ? "min" : "max", write(expr->at(0), 0),
                         write(expr->at(1), 0));
    case Equal:
    case Less: return comparison(expr, false, context);
    case Not:
      if (expr->at(0)->kind == Equal || expr->at(0)->kind == Less)
        return comparison(expr->at(0), true, context);
      return "!" + write(expr->at(0), unaryLevel);
    case Choice:
      return enclosed(std::format("{} ? {} : {}", write(expr->at(0), 1), write(expr->at(1), 1),
                                  write(expr->at(2), 0)),
                      context > 0);
    default:
      return expr->operands().empty() ? nameOfLeaf_(expr)
                                      : infix(expr->at(0), operatorOf(expr), expr->at(1), context);
    }
  }

private:
  static std::string enclosed(const std::string &text, bool isNeeded) {
    return isNeeded ? "(" + text + ")" : text;
  }

  std::string infix(Expr a, Operator op, Expr b, int context) const {
    const int inner = op.level == 0 ? unaryLevel : op.level;
    const bool associates = op.level < comparisonLevel;
    return enclosed(
        std::format("{} {} {}", write(a, inner), op.text, write(b, associates ? inner : inner + 1)),
        context > op.level);
  }

  std::string comparison(Expr expr, bool negated, int context) const {
    const Expr a = expr->at(0);
    const Expr b = expr->at(1);
    if (expr->kind == Equal)
      return infix(a, {negated ? "!=" : "==", comparisonLevel}, b, context);
    return a->isConstant() ? infix(b, {negated ? "<=" : ">", comparisonLevel}, a, context)
                           : infix(a, {negated ? ">=" : "<", comparisonLevel}, b, context);
  }

  const std::function<std::string(Expr)> &nameOfLeaf_;
};

} // namespace

std::string toText(Expr expr, const std::function<std::string(Expr)> &nameOfLeaf) {
  return Writer(nameOfLeaf).write(expr, 0);
}

} // namespace lockstep::frontend::host
