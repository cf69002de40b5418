#include "frontend/host/code/interpreter.h"

#include <clang/AST/ASTContext.h>

#include <utility>

namespace lockstep::frontend::host {
using llvm::dyn_cast;
namespace {

constexpr std::uint64_t longestArray = 256;

bool choosesAmongConstants(Expr value) {
  return value->isConstant() ||
         (value->kind == Kind::Choice && choosesAmongConstants(value->at(1)) &&
          choosesAmongConstants(value->at(2)));
}

/// A proof has no use for how such a value came about, only for where else it occurs.
bool isIntricate(Expr value) {
  constexpr std::uint32_t simpleCondition = 5;
  return value->kind == Kind::Choice && value->at(0)->size > simpleCondition &&
         !value->holdsAddress && !choosesAmongConstants(value);
}

/// The operand of an expression that makes the same object as it does.
const clang::Expr *sameObject(const clang::Expr &expr) {
  if (const auto *parentheses = dyn_cast<clang::ParenExpr>(&expr))
    return parentheses->getSubExpr();
  if (const auto *full = dyn_cast<clang::FullExpr>(&expr))
    return full->getSubExpr();
  if (const auto *bound = dyn_cast<clang::CXXBindTemporaryExpr>(&expr))
    return bound->getSubExpr();
  if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&expr))
    return argument->getExpr();
  if (const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(&expr))
    return member->getExpr();
  if (const auto *literal = dyn_cast<clang::CompoundLiteralExpr>(&expr))
    return literal->getInitializer();
  if (const auto *list = dyn_cast<clang::InitListExpr>(&expr))
    return list->isTransparent() ? list->getInit(0) : nullptr;
  const auto *cast = dyn_cast<clang::CastExpr>(&expr);
  return cast != nullptr && llvm::is_contained({clang::CK_NoOp, clang::CK_ConstructorConversion,
                                                clang::CK_UserDefinedConversion},
                                               cast->getCastKind())
             ? cast->getSubExpr()
             : nullptr;
}

} // namespace

Expr Interpreter::create(clang::QualType type) {
  const bool hasDestructor = type.isDestructedType() != clang::QualType::DK_none;
  frame().destructibles += hasDestructor ? 1 : 0;
  return machine_.create(
      {layout_.bytes(type).value_or(0), hasDestructor ? Escape::Anyone : Escape::None});
}

void Interpreter::declare(const clang::VarDecl &variable) {
  const clang::Expr *value = variable.getInit();
  const clang::QualType type = variable.getType();
  if (!isLive() || variable.isInvalidDecl() || type->isDependentType())
    return;
  if (variable.hasGlobalStorage()) {
    releaseStrayLambda(variable);
    if (value != nullptr && !value->containsErrors() &&
        (!mentionsOf(*value).functions.empty() || !variable.hasConstantInitialization()))
      giveUp(*value);
    return;
  }
  if (type->isVariablyModifiedType())
    for (const clang::VariableArrayType *array = context_.getAsVariableArrayType(type);
         array != nullptr; array = context_.getAsVariableArrayType(array->getElementType()))
      evaluate(array->getSizeExpr());
  if (variable.isConstexpr() && type->isIntegralOrEnumerationType()) {
    frame().variables[&variable] = global(variable);
  } else if (type->isReferenceType() && value != nullptr) {
    bind(variable, evaluate(value));
  } else {
    const bool isResult = variable.isNRVOVariable() && frame().result != nullptr;
    const Expr address = frame().variables[&variable] = isResult ? frame().result : create(type);
    if (value != nullptr)
      initialise(address, value);
    bind(variable, address);
  }
  if (const auto *parts = dyn_cast<clang::DecompositionDecl>(&variable))
    for (const clang::BindingDecl *binding : parts->bindings()) {
      if (const clang::VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
      if (frame().strays->mentions(binding->getIdentifier()))
        machine_.escape(evaluateName(variable));
    }
}

void Interpreter::releaseStrayLambda(const clang::ValueDecl &variable) {
  const clang::CXXRecordDecl *record =
      variable.getType().getNonReferenceType()->getAsCXXRecordDecl();
  if (record != nullptr && record->isLambda() && frame().strays->mentions(variable.getIdentifier()))
    for (const clang::FunctionDecl *body : bodiesOf(*record))
      machine_.escape(addressOf(*body));
}

void Interpreter::bind(const clang::ValueDecl &variable, Expr address) {
  frame().variables[&variable] = address;
  const clang::QualType type = variable.getType();
  const bool isStray = frame().strays->mentions(variable.getIdentifier());
  releaseStrayLambda(variable);
  if (type->isReferenceType() || address->kind != Kind::Object || address == frame().result) {
    if (isStray)
      machine_.escape(address);
    return;
  }
  Machine::Object &object = machine_.about(address);
  object.isConstant = layout_.isImmutable(type);
  if (isStray) {
    machine_.escapeContents(address);
    object.leaks = true;
    object.isVolatile =
        !object.isConstant &&
        (frame().strays->mayChange(variable.getIdentifier()) || !layout_.scalar(type));
  }
  if (!type->isIntegralOrEnumerationType() || !layout_.scalar(type))
    return;

  Expr value = machine_.load(address, *layout_.scalar(type));
  if (isIntricate(value))
    machine_.store(address, value = abbreviate(value));
  // The first variable that holds an Unknown is the best name for it.
  if (value->kind == Kind::Convert)
    value = value->at(0);
  if (value->kind == Kind::Unknown && !std::exchange(pool_.about(value).isNamed, true))
    pool_.about(value).name = variable.getNameAsString();
}

Expr Interpreter::abbreviate(Expr value) {
  const Expr name = pool_.unknown(value->type);
  machine_.assume(pool_.equal(name, value));
  return name;
}

Expr Interpreter::global(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getType();
  Expr address = globals_.lookup(variable.getCanonicalDecl());
  if (address == nullptr) {
    const bool isConstant =
        type->isReferenceType() || layout_.isImmutable(type) || catalogue_.neverChanges(variable);
    const clang::VarDecl *definition = nullptr;
    const clang::Expr *value = variable.getAnyInitializer(definition);
    const bool isKnown = isConstant && value != nullptr && !value->isValueDependent() &&
                         !definition->isWeak() &&
                         (variable.hasLocalStorage() || !catalogue_.mayDiffer(*definition));
    const clang::APValue *contents = isKnown ? definition->evaluateValue() : nullptr;
    const auto fixed = std::make_shared<Block>();
    if (contents != nullptr)
      addCells(*contents, definition->getType(), 0, *fixed);
    // One that is computed at run time changes once, and may be read before.
    const bool isFixed = contents != nullptr || (isConstant && value == nullptr);
    address = machine_.create({.bytes = layout_.bytes(type).value_or(0),
                               .escape = Escape::Anyone,
                               .isStatic = true,
                               .isConstant = isFixed,
                               .fixed = isFixed ? fixed : nullptr});
    globals_[variable.getCanonicalDecl()] = address;
    // Its cells leave out addresses.
    if (value != nullptr && !value->containsErrors() && !type->isIntegralOrEnumerationType() &&
        !variable.isFileVarDecl())
      for (const clang::FunctionDecl *function : mentionsOf(*value).functions)
        machine_.escape(addressOf(*function));
  }
  return type->isReferenceType() ? machine_.load(address, sizeType) : address;
}

void Interpreter::addCells(const clang::APValue &value, clang::QualType type, std::int64_t offset,
                           Block &block) {
  const std::optional<Type> scalar = layout_.scalar(type);
  if (value.isInt() && scalar) {
    block.cells[offset] = integer(value.getInt(), *scalar);
  } else if (value.isFloat() && scalar) {
    block.cells[offset] = reals_.constant(value.getFloat().convertToDouble(), *scalar);
  } else if (value.isLValue()) {
    if (const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(
            value.getLValueBase().dyn_cast<const clang::ValueDecl *>()))
      machine_.escape(addressOf(*function));
  } else if (value.isArray() && value.getArraySize() <= longestArray) {
    const clang::QualType element = context_.getAsArrayType(type)->getElementType();
    for (unsigned i = 0; i < value.getArraySize(); ++i)
      addCells(i < value.getArrayInitializedElts() ? value.getArrayInitializedElt(i)
                                                   : value.getArrayFiller(),
               element, offset + i * layout_.bytes(element).value_or(0), block);
  } else if (value.isStruct()) {
    for (const clang::FieldDecl *field : type->getAsRecordDecl()->fields())
      if (!field->isBitField())
        addCells(value.getStructField(field->getFieldIndex()), field->getType(),
                 offset + layout_.offsetOf(*field), block);
  }
}

/// A glvalue gives a reference.
void Interpreter::initialise(Expr address, const clang::Expr *expr) {
  if (expr->containsErrors() || expr->isTypeDependent() || expr->getType()->isVoidType()) {
    evaluate(expr);
    machine_.escape(address);
  } else if (expr->getType()->isArrayType() &&
             llvm::isa<clang::StringLiteral>(expr->IgnoreParens())) {
    machine_.clobber(address, layout_.bytes(expr->getType()));
  } else if (expr->isGLValue() || layout_.scalar(expr->getType())) {
    machine_.store(address, evaluate(expr));
  } else {
    initialiseAggregate(address, *expr);
  }
}

void Interpreter::initialiseAggregate(Expr address, const clang::Expr &expr) {
  if (!isLive())
    return;
  const Step step(*this);
  const clang::CXXRecordDecl *record =
      expr.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const bool hasLayout =
      layout_.bytes(expr.getType()) && (record == nullptr || !record->isInvalidDecl());
  const auto *conditional = dyn_cast<clang::ConditionalOperator>(&expr);
  const auto *list = dyn_cast<clang::InitListExpr>(&expr);
  const auto *construction = dyn_cast<clang::CXXConstructExpr>(&expr);
  const auto *lambda = dyn_cast<clang::LambdaExpr>(&expr);
  const auto *braced = dyn_cast<clang::CXXStdInitializerListExpr>(&expr);
  checkDefault(expr);
  if (const clang::Expr *inner = sameObject(expr)) {
    initialise(address, inner);
    if (const auto *full = dyn_cast<clang::ExprWithCleanups>(&expr);
        full != nullptr && full->cleanupsHaveSideEffects())
      machine_.clobberShared();
  } else if (const auto *source = dyn_cast<clang::CallExpr>(&expr)) {
    call(*source, address);
  } else if (conditional != nullptr) {
    branchOn(
        pool_.nonZero(evaluate(conditional->getCond())),
        [&] { initialise(address, conditional->getTrueExpr()); },
        [&] { initialise(address, conditional->getFalseExpr()); });
  } else if (hasLayout && llvm::isa<clang::ImplicitValueInitExpr>(expr)) {
    zero(address, expr.getType());
  } else if (hasLayout && list != nullptr) {
    initialiseFromList(address, *list);
  } else if (hasLayout && construction != nullptr && !expr.getType()->isArrayType()) {
    construct(address, *construction);
  } else if (hasLayout && lambda != nullptr &&
             !llvm::is_contained(lambda->capture_inits(), nullptr)) {
    for (const auto [field, value] : llvm::zip(record->fields(), lambda->capture_inits()))
      initialiseField(address, *field, value);
  } else if (hasLayout && braced != nullptr) {
    // The standard library keeps a pointer and a length.
    const clang::Expr *array = braced->getSubExpr();
    machine_.store(address, evaluate(array));
    machine_.store(
        pool_.offset(address, sizeType.bytes()),
        pool_.constant(context_.getAsConstantArrayType(array->getType())->getZExtSize(), sizeType));
  } else if (construction == nullptr || !construction->getConstructor()->isTrivial() ||
             construction->getNumArgs() != 0 || construction->requiresZeroInitialization()) {
    machine_.escape(address);
    giveUp(expr);
  }
}

void Interpreter::initialiseField(Expr object, const clang::FieldDecl &field,
                                  const clang::Expr *expr) {
  // `this` in a default initialiser is the object that is being made.
  const Expr self = frame().self;
  if (llvm::isa<clang::CXXDefaultInitExpr>(expr))
    frame().self = object;
  if (field.isBitField())
    evaluate(expr);
  else
    initialise(pool_.offset(object, layout_.offsetOf(field)), expr);
  frame().self = self;
}

void Interpreter::initialiseFromList(Expr address, const clang::InitListExpr &list) {
  const clang::ConstantArrayType *array = context_.getAsConstantArrayType(list.getType());
  const clang::CXXRecordDecl *record = list.getType()->getAsCXXRecordDecl();
  llvm::ArrayRef<clang::Expr *> values = list.inits();
  if (array != nullptr && array->getZExtSize() <= longestArray) {
    const std::int64_t stride = *layout_.bytes(array->getElementType());
    for (std::size_t i = 0; i < array->getZExtSize(); ++i)
      if (const clang::Expr *value = i < values.size() ? values[i] : list.getArrayFiller())
        initialise(pool_.offset(address, static_cast<std::int64_t>(i) * stride), value);
  } else if (record != nullptr && record->isUnion()) {
    if (!values.empty() && list.getInitializedFieldInUnion() != nullptr)
      initialiseField(address, *list.getInitializedFieldInUnion(), values.front());
  } else if (record != nullptr) {
    for (const clang::CXXBaseSpecifier &base : record->bases())
      initialise(
          pool_.offset(address, layout_.offsetOf(*record, *base.getType()->getAsCXXRecordDecl())),
          values.consume_front());
    for (const clang::FieldDecl *field : record->fields())
      if (!field->isUnnamedBitField() && !values.empty())
        initialiseField(address, *field, values.consume_front());
  } else {
    machine_.escape(address);
    giveUp(list);
  }
}

void Interpreter::construct(Expr address, const clang::CXXConstructExpr &construction) {
  const clang::CXXConstructorDecl &constructor = *construction.getConstructor();
  Call made{.self = address};
  if (construction.isListInitialization())
    for (const clang::Expr *argument : construction.arguments())
      made.arguments.push_back(evaluate(argument));
  else
    made.arguments = evaluateUnordered({construction.getArgs(), construction.getNumArgs()});
  if (construction.requiresZeroInitialization())
    zero(address, construction.getType());
  if (!constructor.isTrivial()) {
    made.function = &catalogue_[constructor];
    invoke(made);
  } else if (constructor.isCopyOrMoveConstructor()) {
    copy(address, made.arguments.front(), construction.getType());
  }
}

void Interpreter::zero(Expr address, clang::QualType type) {
  const Layout::Leaves &leaves = layout_.leaves(type);
  if (!leaves.isWhole)
    machine_.clobber(address, layout_.bytes(type));
  for (const Layout::Leaf &leaf : leaves.scalars)
    machine_.store(pool_.offset(address, leaf.offset), pool_.constant(0, leaf.type));
}

void Interpreter::copy(Expr to, Expr from, clang::QualType type) {
  const Layout::Leaves &leaves = layout_.leaves(type);
  std::vector<Expr> values;
  values.reserve(leaves.scalars.size());
  for (const Layout::Leaf &leaf : leaves.scalars)
    values.push_back(leaf.source->isPointerType()
                         ? machine_.loadPointer(pool_.offset(from, leaf.offset))
                         : machine_.load(pool_.offset(from, leaf.offset), leaf.type));
  if (!leaves.isWhole) {
    machine_.escapeContents(from);
    machine_.clobber(to, layout_.bytes(type));
  }
  for (const auto [leaf, value] : llvm::zip(leaves.scalars, values))
    machine_.store(pool_.offset(to, leaf.offset), value);
}

} // namespace lockstep::frontend::host
