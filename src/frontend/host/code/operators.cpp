#include "frontend/host/code/interpreter.h"

#include <clang/AST/ASTContext.h>

namespace lockstep::frontend::host {
namespace {

constexpr Type intType{32, true};

std::optional<Kind> arithmeticKind(clang::BinaryOperatorKind op) {
  switch (op) {
  case clang::BO_Add: return Kind::Add;
  case clang::BO_Sub: return Kind::Sub;
  case clang::BO_Mul: return Kind::Mul;
  case clang::BO_Div: return Kind::Div;
  case clang::BO_Rem: return Kind::Rem;
  case clang::BO_And: return Kind::And;
  case clang::BO_Or: return Kind::Or;
  case clang::BO_Xor: return Kind::Xor;
  case clang::BO_Shl: return Kind::Shl;
  case clang::BO_Shr: return Kind::Shr;
  default: return std::nullopt;
  }
}

} // namespace

Expr Interpreter::advance(Expr pointer, clang::QualType type, Expr count, bool backward) {
  const clang::QualType element = type->getPointeeType();
  const std::optional<std::int64_t> stride = element->isVoidType() ? 1 : layout_.bytes(element);
  if (!stride)
    return pool_.offset(pointer, pool_.unknown(longType));
  return pool_.offset(pointer,
                      pool_.binary(Kind::Mul, pool_.convert(count, longType),
                                   pool_.constant(backward ? -*stride : *stride, longType)));
}

Expr Interpreter::distance(Expr to, Expr from, clang::QualType type) {
  const std::optional<std::int64_t> stride = layout_.bytes(type->getPointeeType());
  if (!stride || pool_.split(to).first != pool_.split(from).first)
    return pool_.unknown(longType);
  return pool_.binary(Kind::Div,
                      pool_.binary(Kind::Sub, pool_.split(to).second, pool_.split(from).second),
                      pool_.constant(*stride, longType));
}

/// On integers, or to compare pointers.
Expr Interpreter::calculate(clang::BinaryOperatorKind op, Expr a, Expr b) {
  if (!clang::BinaryOperator::isShiftOp(op))
    b = pool_.convert(b, a->type);
  if ((op == clang::BO_Div || op == clang::BO_Rem) && !b->isConstant())
    machine_.assume(pool_.nonZero(b));
  switch (op) {
  case clang::BO_EQ: return pool_.equal(a, b);
  case clang::BO_NE: return pool_.negation(pool_.equal(a, b));
  case clang::BO_LT: return pool_.binary(Kind::Less, a, b);
  case clang::BO_GT: return pool_.binary(Kind::Less, b, a);
  case clang::BO_LE: return pool_.atMost(a, b);
  case clang::BO_GE: return pool_.atMost(b, a);
  default: return pool_.binary(*arithmeticKind(op), a, b);
  }
}

Expr Interpreter::evaluateUnary(const clang::UnaryOperator &unary) {
  const clang::Expr *operand = unary.getSubExpr();
  const clang::UnaryOperatorKind op = unary.getOpcode();
  if (op == clang::UO_Deref || op == clang::UO_AddrOf || op == clang::UO_Extension)
    return evaluate(operand);
  const clang::QualType source = operand->getType();
  const std::optional<Type> type = layout_.scalar(source);
  if (!type || (!unary.isIncrementDecrementOp() && !unary.isArithmeticOp()))
    return nullptr;
  const Expr value = evaluate(operand);
  if (unary.isIncrementDecrementOp()) {
    const Expr old =
        source.isVolatileQualified() ? pool_.unknown(*type) : machine_.load(value, *type);
    const Expr one = pool_.constant(1, intType);
    Expr changed = nullptr;
    if (source->isPointerType())
      changed = advance(old, source, one, unary.isDecrementOp());
    else if (source->isFloatingType() || *type == boolType)
      changed = pool_.unknown(*type);
    else
      changed = pool_.convert(
          calculate(unary.isDecrementOp() ? clang::BO_Sub : clang::BO_Add,
                    type->bits < intType.bits ? pool_.convert(old, intType) : old, one),
          *type);
    machine_.store(value, changed);
    return unary.isPrefix() ? value : old;
  }
  if (source->isFloatingType())
    return anyValue(unary);
  switch (op) {
  case clang::UO_Minus: return pool_.binary(Kind::Sub, pool_.constant(0, *type), value);
  case clang::UO_Not: return pool_.binary(Kind::Xor, value, pool_.constant(-1, *type));
  case clang::UO_LNot: return pool_.negation(pool_.nonZero(value));
  default: return value;
  }
}

Expr Interpreter::evaluateLogic(const clang::BinaryOperator &binary) {
  const bool isAnd = binary.getOpcode() == clang::BO_LAnd;
  const Expr first = machine_.decide(pool_.nonZero(evaluate(binary.getLHS())));
  Expr second = first;
  branchOn(
      isAnd ? first : pool_.negation(first),
      [&] { second = pool_.nonZero(evaluate(binary.getRHS())); }, [] {});
  return pool_.binary(isAnd ? Kind::And : Kind::Or, first, second);
}

Expr Interpreter::evaluateAssignment(const clang::BinaryOperator &assignment) {
  const clang::QualType target = assignment.getLHS()->getType();
  const Type type = *layout_.scalar(target);
  Expr value = evaluate(assignment.getRHS());
  const Expr address = evaluate(assignment.getLHS());
  if (const auto *compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&assignment)) {
    const auto op = clang::BinaryOperator::getOpForCompoundAssignment(assignment.getOpcode());
    const clang::QualType common = compound->getComputationLHSType();
    const Expr old =
        target.isVolatileQualified() ? pool_.unknown(type) : machine_.load(address, type);
    if (target->isPointerType()) {
      value = advance(old, target, value, op == clang::BO_Sub);
    } else if (common->isIntegralOrEnumerationType()) {
      value = calculate(op, pool_.convert(old, *layout_.scalar(common)), value);
      value = type == boolType ? pool_.nonZero(value) : pool_.convert(value, type);
    } else {
      value = pool_.unknown(type);
    }
  }
  machine_.store(address, value);
  return address;
}

Expr Interpreter::evaluateBinary(const clang::BinaryOperator &binary) {
  const clang::BinaryOperatorKind op = binary.getOpcode();
  const clang::QualType left = binary.getLHS()->getType();
  const clang::QualType right = binary.getRHS()->getType();
  if (op == clang::BO_Comma) {
    evaluate(binary.getLHS());
    return evaluate(binary.getRHS());
  }
  if (!layout_.scalar(left) || !layout_.scalar(right))
    return nullptr;
  if (binary.isLogicalOp())
    return evaluateLogic(binary);
  if (binary.isAssignmentOp())
    return evaluateAssignment(binary);
  const std::optional<Kind> kind = arithmeticKind(op);
  if (!kind && !binary.isRelationalOp() && !binary.isEqualityOp())
    return nullptr;
  const Arguments operands = evaluateUnordered({binary.getLHS(), binary.getRHS()});
  const Expr a = operands[0];
  const Expr b = operands[1];
  if (left->isFloatingType())
    return kind ? reals_.arithmetic(*kind, a, b) : anyValue(binary);
  if (kind && left->isPointerType())
    return right->isPointerType() ? distance(a, b, left) : advance(a, left, b, op == clang::BO_Sub);
  return kind && right->isPointerType() ? advance(b, right, a, false) : calculate(op, a, b);
}

} // namespace lockstep::frontend::host
