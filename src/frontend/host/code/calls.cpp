#include "frontend/host/code/interpreter.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

namespace lockstep::frontend::host {
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
namespace {

constexpr std::size_t deepestCall = 32;
constexpr std::uint32_t largestArgumentOfLoop = 16;
constexpr std::size_t largestHelper = 1200;
constexpr std::size_t largestHelperWithLoops = 250;
constexpr std::size_t largestLibraryHelper = 80;

bool isVirtualCall(const clang::CallExpr &call, const clang::CXXMethodDecl &method) {
  const auto *member = dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParens());
  return method.isVirtual() && (member == nullptr || !member->hasQualifier());
}

/// Whether it is worth following for its result, though it launches nothing.
bool isHelper(const Function &function) {
  const Mentions &mentions = function.mentions;
  if (!function.isInSystemHeader)
    return mentions.callsThroughPointer || mentions.size <= largestHelperWithLoops ||
           (mentions.size <= largestHelper && mentions.loops <= 1);
  const llvm::StringRef name = libraryName(*function.decl);
  return mentions.size <= largestLibraryHelper &&
         (function.decl->isConstexpr() || name == "swap" || name == "min" || name == "max" ||
          name.starts_with("make_") || function.decl->hasAttr<clang::CUDADeviceAttr>());
}

} // namespace

Interpreter::Interpreter(const clang::ASTContext &context, Catalogue &catalogue,
                         const Strays &strays, Layout &layout, Pool &pool)
    : context_(context), catalogue_(catalogue), strays_(strays), layout_(layout), pool_(pool),
      reals_(pool), machine_(pool, [this](Expr address, Escape how) {
        const Function &function = catalogue_.functions()[address->number()];
        if (function.isKernel || function.leadsToLaunch)
          trace_.escaped.push_back({&function, how, placeOf(frame().location)});
      }) {}

std::optional<Trace> Interpreter::run(const Function &entry) && {
  if (!catalogue_.canFollow(entry))
    return std::nullopt;
  const Strays::Names none;
  frames_.push_back({.function = &entry, .strays = &none, .location = entry.decl->getLocation()});
  Call start{&entry, pool_.unknown(sizeType)};
  for (const clang::ParmVarDecl *parameter : entry.decl->parameters()) {
    const std::optional<Type> type = layout_.scalar(parameter->getType());
    start.arguments.push_back(type ? pool_.unknown(*type, {}, Origin::Input)
                                   : create(parameter->getType()));
  }
  start.result = machine_.create({.escape = Escape::Anyone});
  try {
    follow(start);
  } catch (const Unfollowable &) {
    return std::nullopt;
  }
  addOverlaps();
  return std::move(trace_);
}

Expr Interpreter::addressOf(const clang::FunctionDecl &function) {
  return pool_.leaf(Kind::Function, catalogue_[function].number);
}

/// The action gets null for a pointer of unknown origin.
void Interpreter::forEachTarget(Expr pointer, const std::function<void(const Function *)> &action) {
  if (pointer->kind == Kind::Choice) {
    branchOn(
        pointer->at(0), [&] { forEachTarget(pointer->at(1), action); },
        [&] { forEachTarget(pointer->at(2), action); });
  } else if (pointer->kind == Kind::Function) {
    action(&catalogue_.functions()[pointer->number()]);
  } else {
    machine_.escape(pointer);
    action(nullptr);
  }
}

void Interpreter::call(const clang::CallExpr &source, Expr result) {
  if (const auto *kernel = dyn_cast<clang::CUDAKernelCallExpr>(&source)) {
    launch(*kernel);
    return;
  }
  const auto *method = dyn_cast_or_null<clang::CXXMethodDecl>(source.getDirectCallee());
  const auto *member = dyn_cast<clang::CXXMemberCallExpr>(&source);
  if ((member != nullptr && method == nullptr) || source.isUnevaluatedBuiltinCall(context_) ||
      (method != nullptr &&
       (isVirtualCall(source, *method) || llvm::isa<clang::CXXDestructorDecl>(method)))) {
    machine_.escape(result);
    giveUp(source);
    return;
  }
  Call made{.result = result, .source = &source};
  if (member != nullptr)
    made.self = evaluate(member->getImplicitObjectArgument());
  const Expr callee = member != nullptr ? addressOf(*method) : evaluate(source.getCallee());
  const auto *infix = dyn_cast<clang::CXXOperatorCallExpr>(&source);
  if (infix != nullptr && infix->isAssignmentOp()) {
    // The right side comes first.
    const Expr right = evaluate(source.getArg(1));
    made.arguments = {evaluate(source.getArg(0)), right};
  } else if (infix != nullptr && llvm::is_contained({clang::OO_LessLess, clang::OO_GreaterGreater},
                                                    infix->getOperator())) {
    made.arguments = {evaluate(source.getArg(0)), evaluate(source.getArg(1))};
  } else {
    made.arguments = evaluateUnordered({source.getArgs(), source.getNumArgs()});
  }
  if (infix != nullptr && method != nullptr && !method->isExplicitObjectMemberFunction()) {
    made.self = made.arguments.front();
    made.arguments.erase(made.arguments.begin());
  }
  frame().location = source.getBeginLoc();
  const clang::QualType calleeType = source.getCallee()->getType();
  forEachTarget(callee, [&](const Function *function) {
    const bool isCast = function != nullptr && source.getDirectCallee() == nullptr &&
                        (!calleeType->isPointerType() ||
                         !context_.hasSameFunctionTypeIgnoringExceptionSpec(
                             calleeType->getPointeeType(), function->decl->getType()));
    made.function = function;
    if (function != nullptr && !isCast)
      return invoke(made);
    resets_.noteAll();
    callUnknown(made);
  });
}

void Interpreter::invoke(const Call &call) {
  if (!isLive())
    return;
  const clang::FunctionDecl &decl = *call.function->decl;
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&decl);
  if (method != nullptr && method->isTrivial() &&
      (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())) {
    copy(call.self, call.arguments.front(), context_.getCanonicalTagType(method->getParent()));
    machine_.store(call.result, call.self);
  } else if (callLibrary(call)) {
    // It has done all.
  } else if (shouldFollow(call)) {
    follow(call);
  } else {
    noteResetsBy(call);
    callUnknown(call, method != nullptr && method->getParent()->isInStdNamespace()
                          ? Escape::Library
                          : Escape::Anyone);
  }
  if (decl.isNoReturn())
    machine_.assume(pool_.truth(false));
}

/// An entry is run with any arguments, but takes its pointers to be to buffers of their own.
bool Interpreter::isCovered(const Call &call) {
  ExprSet buffers;
  for (const auto [parameter, argument] :
       llvm::zip(call.function->decl->parameters(), call.arguments)) {
    if (!partsOf(argument, Kind::Function).empty())
      return false;
    const Expr base = pool_.split(argument).first;
    if (!parameter->getType()->isPointerType() || base->isConstant())
      continue;
    const bool isVariable = base->kind == Kind::Object && machine_.about(base).isStatic &&
                            parameter->getType()->getPointeeType()->isArithmeticType();
    if (isVariable || !buffers.insert(base).second)
      return false;
  }
  return call.function->isEntry;
}

bool Interpreter::shouldFollow(const Call &call) {
  const Function &function = *call.function;
  const bool isRecursive =
      llvm::any_of(frames_, [&](const Frame &caller) { return caller.function == &function; });
  return !isCovered(call) && !isRecursive && !isWeary() && frames_.size() < deepestCall &&
         call.arguments.size() == function.decl->getNumParams() && !function.decl->isWeak() &&
         (function.leadsToLaunch || isHelper(function)) && catalogue_.canFollow(function);
}

void Interpreter::follow(const Call &call) {
  const clang::FunctionDecl &decl = *call.function->decl;
  const std::size_t objects = machine_.objectCount();
  frames_.push_back({.function = call.function,
                     .strays = &strays_.in(decl),
                     .self = call.self,
                     .result = call.result,
                     .location = decl.getLocation()});
  for (const auto [parameter, argument] : llvm::zip(decl.parameters(), call.arguments)) {
    Expr address = argument;
    if (const clang::QualType type = parameter->getType();
        !type->isReferenceType() && layout_.scalar(type)) {
      address = create(type);
      // A loop would copy a large value into each of its conditions.
      const bool isAbbreviated = call.function->mentions.loops != 0 &&
                                 !call.function->leadsToLaunch && type->isIntegerType() &&
                                 argument->size > largestArgumentOfLoop && !argument->holdsAddress;
      machine_.store(address, isAbbreviated ? abbreviate(argument) : argument);
    }
    bind(*parameter, address);
  }
  if (frame().strays->isDamaged)
    for (const Expr address : {call.self, call.result})
      if (address != nullptr)
        machine_.escape(address);
  if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&decl);
      method != nullptr && method->getParent()->isLambda() &&
      method->getOverloadedOperator() == clang::OO_Call)
    bindCaptures(*method->getParent());
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&decl))
    initialiseMembers(*constructor);
  execute(decl.getBody());
  machine_.joinAll(std::move(frame().pending.returns));
  machine_.release(objects);
  frames_.pop_back();
}

void Interpreter::bindCaptures(const clang::CXXRecordDecl &closure) {
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> fields;
  clang::FieldDecl *self = nullptr;
  closure.getCaptureFields(fields, self);
  const Expr object = frame().self;
  const auto captured = [&](const clang::FieldDecl &field, bool isIndirect) {
    if (object == nullptr || closure.isInvalidDecl())
      throw Unfollowable();
    const Expr address = pool_.offset(object, layout_.offsetOf(field));
    return isIndirect ? machine_.load(address, sizeType) : address;
  };
  for (const clang::LambdaCapture &capture : closure.captures())
    if (capture.capturesVariable()) {
      const clang::FieldDecl &field = *fields.lookup(capture.getCapturedVar());
      frame().variables[capture.getCapturedVar()] =
          captured(field, field.getType()->isReferenceType());
    }
  frame().self = self != nullptr ? captured(*self, self->getType()->isPointerType()) : nullptr;
}

void Interpreter::initialiseMembers(const clang::CXXConstructorDecl &constructor) {
  const clang::CXXRecordDecl &record = *constructor.getParent();
  const Expr self = frame().self;
  for (const clang::CXXCtorInitializer *initialiser : constructor.inits()) {
    const clang::Expr *value = initialiser->getInit();
    const bool isPlain = !record.isInvalidDecl() && record.getNumVBases() == 0 &&
                         !initialiser->isIndirectMemberInitializer() &&
                         !constructor.isInheritingConstructor();
    if (!isPlain) {
      for (const clang::ParmVarDecl *parameter : constructor.parameters())
        machine_.escape(evaluateName(*parameter));
      machine_.escape(self);
      giveUp(*value);
    } else if (initialiser->isMemberInitializer()) {
      initialiseField(self, *initialiser->getMember(), value);
    } else if (initialiser->isBaseInitializer()) {
      initialise(
          pool_.offset(
              self, layout_.offsetOf(record, *initialiser->getBaseClass()->getAsCXXRecordDecl())),
          value);
    } else {
      initialise(self, value);
    }
  }
}

void Interpreter::callUnknown(const Call &call, Escape how) {
  if (call.function != nullptr)
    machine_.escape(addressOf(*call.function->decl));
  if (call.self != nullptr)
    machine_.escape(call.self, how);
  for (const Expr argument : call.arguments)
    machine_.escape(argument, how);
  machine_.clobberShared();
  giveAnyResult(call);
}

void Interpreter::giveAnyResult(const Call &call) {
  if (call.source == nullptr || call.source->getType()->isVoidType())
    return;
  const clang::QualType type = call.source->getType();
  if (call.source->isPRValue() && !layout_.scalar(type)) {
    if (!type.isTriviallyCopyableType(context_))
      machine_.escape(call.result);
    return;
  }
  // What is computed from the program's own numbers may be tied to them.
  const bool isInput = call.function != nullptr && !call.function->hasBody &&
                       call.self == nullptr &&
                       llvm::none_of(call.source->arguments(), [](const clang::Expr *argument) {
                         return argument->getType()->isArithmeticType();
                       });
  const Expr value = anyValue(*call.source);
  pool_.about(value) = {call.function != nullptr ? call.function->decl->getNameAsString() + "()"
                                                 : "",
                        isInput ? Origin::Input : Origin::Lost};
  if (type->isPointerType())
    aliases_.noteResult(value, call.arguments);
  machine_.store(call.result, value);
}

} // namespace lockstep::frontend::host
