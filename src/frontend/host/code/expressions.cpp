#include "frontend/host/code/interpreter.h"

#include <clang/AST/ASTContext.h>

namespace lockstep::frontend::host {
using llvm::cast;
using llvm::dyn_cast;
namespace {

/// "p->size[]", for an Unknown that is read there.
std::string nameOf(const clang::Expr &place) {
  const clang::Expr *bare = place.IgnoreParenImpCasts();
  if (const auto *name = dyn_cast<clang::DeclRefExpr>(bare))
    return name->getDecl()->getNameAsString();
  if (const auto *member = dyn_cast<clang::MemberExpr>(bare)) {
    const std::string owner = nameOf(*member->getBase());
    return (owner.empty() ? "" : owner + (member->isArrow() ? "->" : ".")) +
           member->getMemberDecl()->getNameAsString();
  }
  if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(bare)) {
    const auto *index = dyn_cast<clang::IntegerLiteral>(element->getIdx());
    return nameOf(*element->getBase()) + "[" +
           (index != nullptr ? std::to_string(index->getValue().getLimitedValue())
                             : nameOf(*element->getIdx())) +
           "]";
  }
  return {};
}

/// The one operand of an expression that only wraps it.
const clang::Expr *wrapped(const clang::Expr &expr) {
  if (const auto *parentheses = dyn_cast<clang::ParenExpr>(&expr))
    return parentheses->getSubExpr();
  if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&expr))
    return argument->getExpr();
  if (const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(&expr))
    return member->getExpr();
  if (const auto *parameter = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&expr))
    return parameter->getReplacement();
  if (const auto *rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(&expr))
    return rewritten->getSemanticForm();
  if (const auto *list = dyn_cast<clang::InitListExpr>(&expr))
    return list->getNumInits() == 1 ? list->getInit(0) : nullptr;
  if (const auto *constant = dyn_cast<clang::ConstantExpr>(&expr))
    return constant->getSubExpr();
  return nullptr;
}

bool isFixedByCompiler(const clang::Expr &expr) {
  return llvm::isa<clang::IntegerLiteral, clang::CharacterLiteral, clang::CXXBoolLiteralExpr,
                   clang::UnaryExprOrTypeTraitExpr, clang::SizeOfPackExpr, clang::TypeTraitExpr,
                   clang::OffsetOfExpr, clang::ConstantExpr, clang::GNUNullExpr>(expr);
}

} // namespace

Expr Interpreter::integer(const llvm::APSInt &value, Type type) {
  return pool_.constant(value.extOrTrunc(type.bits).getZExtValue(), type);
}

void Interpreter::checkDefault(const clang::Expr &expr) {
  const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&expr);
  const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(&expr);
  if ((argument != nullptr &&
       llvm::any_of(cast<clang::FunctionDecl>(argument->getParam()->getDeclContext())->redecls(),
                    [&](const clang::FunctionDecl *decl) {
                      return catalogue_.mayDiffer(
                          *decl->getParamDecl(argument->getParam()->getFunctionScopeIndex()));
                    })) ||
      (member != nullptr && catalogue_.mayDiffer(*member->getField())))
    throw Unfollowable();
}

Expr Interpreter::anyValue(const clang::Expr &expr) {
  // The arguments of a constructor have no type if there is an error in them.
  return pool_.unknown(expr.getType().isNull() || expr.isGLValue()
                           ? sizeType
                           : layout_.scalar(expr.getType()).value_or(sizeType));
}

Expr Interpreter::evaluate(const clang::Expr *expr) {
  if (!isLive())
    return anyValue(*expr);
  const Step step(*this);
  // The names in it are strays.
  if (expr->containsErrors() || expr->isTypeDependent()) {
    machine_.clobberShared();
    return anyValue(*expr);
  }
  const clang::QualType type = expr->getType();
  if (expr->isPRValue() && !type->isVoidType() && !type->isFunctionType() &&
      !layout_.scalar(type) && !type->isPlaceholderType()) {
    const Expr temporary = create(type);
    initialiseAggregate(temporary, *expr);
    return temporary;
  }
  if (const Expr value = compute(*expr))
    return value;
  giveUp(*expr);
  return anyValue(*expr);
}

/// Null, with nothing evaluated, for what it does not know.
Expr Interpreter::compute(const clang::Expr &expr) {
  using clang::Stmt;
  const Type type = layout_.scalar(expr.getType()).value_or(sizeType);
  if (clang::Expr::EvalResult result;
      isFixedByCompiler(expr) && expr.isPRValue() && expr.EvaluateAsInt(result, context_))
    return integer(result.Val.getInt(), type);
  checkDefault(expr);
  if (const clang::Expr *inner = wrapped(expr))
    return evaluate(inner);
  if (const auto *conversion = dyn_cast<clang::CastExpr>(&expr))
    return evaluateCast(*conversion);
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(&expr))
    return evaluateBinary(*binary);
  if (const auto *source = dyn_cast<clang::CallExpr>(&expr)) {
    const Type returned = expr.isGLValue() ? sizeType : type;
    const Expr result = machine_.create({returned.bytes()});
    call(*source, result);
    return machine_.load(result, returned);
  }
  switch (expr.getStmtClass()) {
  case Stmt::FloatingLiteralClass:
    return reals_.constant(cast<clang::FloatingLiteral>(expr).getValueAsApproximateDouble(), type);
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::InitListExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass: return pool_.constant(0, type);
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
  case Stmt::SourceLocExprClass: return anyValue(expr);
  case Stmt::DeclRefExprClass: return evaluateName(*cast<clang::DeclRefExpr>(expr).getDecl());
  case Stmt::MemberExprClass: return evaluateMember(cast<clang::MemberExpr>(expr));
  case Stmt::CXXThisExprClass: return frame().self;
  case Stmt::UnaryOperatorClass: return evaluateUnary(cast<clang::UnaryOperator>(expr));
  case Stmt::ConditionalOperatorClass:
    return evaluateConditional(cast<clang::ConditionalOperator>(expr));
  case Stmt::ArraySubscriptExprClass: {
    const auto &element = cast<clang::ArraySubscriptExpr>(expr);
    if (!element.getBase()->getType()->isPointerType())
      return nullptr;
    const Expr start = evaluate(element.getBase());
    return advance(start, element.getBase()->getType(), evaluate(element.getIdx()), false);
  }
  case Stmt::MaterializeTemporaryExprClass: {
    const Expr temporary = create(expr.getType());
    initialise(temporary, cast<clang::MaterializeTemporaryExpr>(expr).getSubExpr());
    return temporary;
  }
  case Stmt::ExprWithCleanupsClass: {
    const auto &full = cast<clang::ExprWithCleanups>(expr);
    const Expr value = evaluate(full.getSubExpr());
    if (full.cleanupsHaveSideEffects())
      machine_.clobberShared();
    return value;
  }
  case Stmt::StmtExprClass:
    // Its value is left open, and its variables are then treated as any that are not seen.
    if (!expr.getType()->isVoidType())
      return nullptr;
    execute(cast<clang::StmtExpr>(expr).getSubStmt());
    return anyValue(expr);
  case Stmt::CXXThrowExprClass:
    giveUp(expr);
    machine_.assume(pool_.truth(false));
    return anyValue(expr);
  default: return nullptr;
  }
}

Interpreter::Arguments
Interpreter::evaluateUnordered(llvm::ArrayRef<const clang::Expr *> operands) {
  Arguments values;
  std::vector<Machine::Footprint> footprints;
  for (const clang::Expr *operand : operands)
    footprints.push_back(machine_.footprintOf([&] { values.push_back(evaluate(operand)); }));
  for (const auto [own, value] : llvm::zip(footprints, values)) {
    const auto conflicts = [&](const Machine::Footprint &other) {
      return &other != &own && (machine_.disturbs(own, other) || machine_.disturbs(other, own));
    };
    if (llvm::none_of(footprints, conflicts))
      continue;
    machine_.escape(value);
    value = pool_.unknown(value->type);
    machine_.forgetWrites(own);
  }
  return values;
}

Expr Interpreter::evaluateName(const clang::ValueDecl &decl) {
  if (const Expr address = frame().variables.lookup(&decl))
    return address;
  if (const auto *function = dyn_cast<clang::FunctionDecl>(&decl))
    return addressOf(*function);
  if (const auto *constant = dyn_cast<clang::EnumConstantDecl>(&decl))
    return integer(constant->getInitVal(), layout_.scalar(decl.getType()).value_or(sizeType));
  if (const auto *binding = dyn_cast<clang::BindingDecl>(&decl);
      binding != nullptr && binding->getBinding() != nullptr)
    return evaluate(binding->getBinding());
  const auto *variable = dyn_cast<clang::VarDecl>(&decl);
  // A lambda uses a constant without capturing it.
  if (variable != nullptr &&
      (variable->hasGlobalStorage() ||
       (!variable->isInvalidDecl() && variable->isUsableInConstantExpressions(context_))))
    return global(*variable);
  // Its declaration was jumped over, or did not compile.
  return frame().variables[&decl] = pool_.unknown(sizeType);
}

Expr Interpreter::evaluateMember(const clang::MemberExpr &member) {
  const auto *field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (field != nullptr && (field->isBitField() || field->getParent()->isInvalidDecl() ||
                           !layout_.bytes(context_.getCanonicalTagType(field->getParent()))))
    return nullptr;
  const Expr object = evaluate(member.getBase());
  if (field == nullptr)
    return evaluateName(*member.getMemberDecl());
  const Expr address = pool_.offset(object, layout_.offsetOf(*field));
  if (field->getType()->isReferenceType())
    return machine_.load(address, sizeType);
  return member.isGLValue()
             ? address
             : machine_.load(address, layout_.scalar(member.getType()).value_or(sizeType));
}

Expr Interpreter::evaluateLoad(const clang::Expr &place) {
  const Expr address = evaluate(&place);
  const Type type = layout_.scalar(place.getType()).value_or(sizeType);
  if (place.getType()->isNullPtrType())
    return pool_.constant(0, type);
  if (place.getType().isVolatileQualified()) {
    machine_.escapeContents(address);
    return pool_.unknown(type, nameOf(place));
  }
  if (const Expr base = pool_.split(address).first; base->kind == Kind::Unknown)
    machine_.assume(pool_.nonZero(base));
  const Expr value = place.getType()->isPointerType() ? machine_.loadPointer(address)
                                                      : machine_.load(address, type);
  if (value->kind == Kind::Unknown && pool_.about(value).name.empty())
    pool_.about(value).name = nameOf(place);
  return value;
}

Expr Interpreter::toBase(const clang::CastExpr &cast) {
  clang::QualType derived = cast.getSubExpr()->getType();
  const bool isPointer = derived->isPointerType();
  if (isPointer)
    derived = derived->getPointeeType();
  std::int64_t offset = 0;
  for (const clang::CXXBaseSpecifier *base : cast.path()) {
    if (base->isVirtual() || derived->getAsCXXRecordDecl()->isInvalidDecl() ||
        !layout_.bytes(derived))
      return nullptr;
    offset +=
        layout_.offsetOf(*derived->getAsCXXRecordDecl(), *base->getType()->getAsCXXRecordDecl());
    derived = base->getType();
  }
  const Expr address = evaluate(cast.getSubExpr());
  const Expr moved = pool_.offset(address, offset);
  return isPointer ? pool_.choice(pool_.nonZero(address), moved, address) : moved;
}

Expr Interpreter::evaluateCast(const clang::CastExpr &cast) {
  const clang::Expr *operand = cast.getSubExpr();
  const Type type = layout_.scalar(cast.getType()).value_or(sizeType);
  switch (cast.getCastKind()) {
  case clang::CK_LValueToRValue: return evaluateLoad(*operand);
  case clang::CK_NoOp:
  case clang::CK_ToVoid:
  case clang::CK_LValueBitCast:
  case clang::CK_UserDefinedConversion:
  case clang::CK_ArrayToPointerDecay:
  case clang::CK_FunctionToPointerDecay:
  case clang::CK_BuiltinFnToFnPtr: return evaluate(operand);
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase: return toBase(cast);
  default: break;
  }
  if (!layout_.scalar(operand->getType()))
    return nullptr;
  switch (cast.getCastKind()) {
  case clang::CK_BitCast:
  case clang::CK_IntegralCast: return pool_.convert(evaluate(operand), type);
  case clang::CK_IntegralToPointer:
    return aliases_.toPointer(pool_.convert(evaluate(operand), type));
  case clang::CK_IntegralToBoolean:
  case clang::CK_PointerToBoolean: return pool_.nonZero(evaluate(operand));
  case clang::CK_NullToPointer: evaluate(operand); return pool_.constant(0, type);
  case clang::CK_PointerToIntegral: {
    const Expr pointer = evaluate(operand);
    machine_.escape(pointer);
    aliases_.noteAsInteger(pointer);
    return pool_.convert(pointer, type);
  }
  case clang::CK_IntegralToFloating: return reals_.fromInteger(evaluate(operand), type);
  case clang::CK_FloatingCast: return reals_.convert(evaluate(operand), type);
  case clang::CK_FloatingToIntegral: return reals_.toInteger(evaluate(operand), type);
  default: return nullptr;
  }
}

Expr Interpreter::evaluateConditional(const clang::ConditionalOperator &conditional) {
  const Expr condition = pool_.nonZero(evaluate(conditional.getCond()));
  std::vector<Expr> values;
  const auto arm = [&](const clang::Expr *expr) {
    if (const Expr value = evaluate(expr); isLive())
      values.push_back(value);
  };
  branchOn(
      condition, [&] { arm(conditional.getTrueExpr()); }, [&] { arm(conditional.getFalseExpr()); });
  if (values.empty() || conditional.getType()->isVoidType())
    return anyValue(conditional);
  return pool_.choice(condition, values.front(), values.back());
}

} // namespace lockstep::frontend::host
