#include "frontend/translate/launch_facts.h"

#include "frontend/builtins/expand.h"
#include "frontend/host/launches/describe.h"
#include "frontend/host/launches/eliminate.h"
#include "frontend/host/launches/given.h"
#include "frontend/host/launches/reciprocal.h"
#include "frontend/source/device_variables.h"
#include "frontend/translate/data_flow.h"
#include "frontend/translate/raised_signals.h"
#include "frontend/translate/reciprocals.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

#include <format>
#include <ranges>
#include <utility>

namespace lockstep::frontend {
using namespace llvm;
using host::Expr;
using host::Kind;
namespace {

/// Far beyond what any device has, so a larger request fails and nothing runs with it.
constexpr std::int64_t largestBuffer = std::int64_t{1} << 47U;
constexpr std::int64_t largestShared = std::int64_t{1} << 20U;
constexpr unsigned sharedAddressSpace = 3;

void require(Emitter &emit, Value *condition) { emit.statement(ir::Op::Require, {condition}); }

Value *arithmetic(Emitter &emit, Expr expr, Value *a, Value *b) {
  const bool isSigned = expr->at(0)->type.isSigned;
  const auto less = [&] { return isSigned ? emit.CreateICmpSLT(a, b) : emit.CreateICmpULT(a, b); };
  switch (expr->kind) {
  case Kind::Add: return emit.CreateAdd(a, b, "", false, isSigned);
  case Kind::Sub: return emit.CreateSub(a, b, "", false, isSigned);
  case Kind::Mul: return emit.CreateMul(a, b, "", false, isSigned);
  case Kind::Div: return isSigned ? emit.CreateSDiv(a, b) : emit.CreateUDiv(a, b);
  case Kind::Rem: return isSigned ? emit.CreateSRem(a, b) : emit.CreateURem(a, b);
  case Kind::And: return emit.CreateAnd(a, b);
  case Kind::Or: return emit.CreateOr(a, b);
  case Kind::Xor: return emit.CreateXor(a, b);
  case Kind::Shl: return emit.CreateShl(a, b);
  case Kind::Shr: return isSigned ? emit.CreateAShr(a, b) : emit.CreateLShr(a, b);
  case Kind::Min:
    return emit.primitive(isSigned ? ir::Op::SMin : ir::Op::UMin, a->getType(), {a, b});
  case Kind::Max:
    return emit.primitive(isSigned ? ir::Op::SMax : ir::Op::UMax, a->getType(), {a, b});
  case Kind::Equal: return emit.CreateICmpEQ(a, b);
  default: return less();
  }
}

/// For an unsigned sum or product.
Value *staysUnwrapped(Emitter &emit, Kind kind, Value *a, Value *b) {
  if (kind == Kind::Add)
    return emit.CreateICmpULE(a, emit.CreateNot(b));
  if (const auto *factor = dyn_cast<ConstantInt>(b))
    return emit.CreateICmpULE(a, emit.getInt64(~std::uint64_t{0} / factor->getZExtValue()));
  return emit.CreateIsNull(emit.primitive(ir::Op::UMulHigh, a->getType(), {a, b}));
}

bool isUsedIn(const GlobalVariable &variable, const Function &function) {
  SmallVector<const User *> users(variable.users());
  while (!users.empty()) {
    const User *user = users.pop_back_val();
    if (const auto *instruction = dyn_cast<Instruction>(user);
        instruction != nullptr && instruction->getFunction() == &function)
      return true;
    if (isa<ConstantExpr>(user))
      append_range(users, user->users());
  }
  return false;
}

const GlobalVariable *dynamicSharedIn(Function &function) {
  for (const GlobalVariable &variable : function.getParent()->globals())
    if (variable.getAddressSpace() == sharedAddressSpace && variable.isDeclaration() &&
        isUsedIn(variable, function))
      return &variable;
  return nullptr;
}

/// Null unless the device's code names it.
GlobalVariable *usedVariable(Module &module, const std::string &symbol) {
  GlobalVariable *variable = symbol.empty() ? nullptr : module.getNamedGlobal(symbol);
  return variable != nullptr && !variable->use_empty() ? variable : nullptr;
}

} // namespace

LaunchFacts::LaunchFacts(host::HostLaunch known, Arguments &arguments, Declarations &declarations)
    : known_(std::move(known)), arguments_(arguments), declarations_(declarations) {
  // Facts about arguments are of use only if both sides see the same scalars in them.
  for (const auto [index, part] : enumerate(known_.signature.parts))
    if (const Arguments::Part *own = argumentAt(index);
        own == nullptr || own->type->isPointerTy() != part.isPointer ||
        (part.isPointer && !immediateOf(own->value, ir::Op::Address))) {
      known_.launch = outlineOf(known_.launch);
      known_.launch.pointers.clear();
      known_.launch.leftovers.parts.clear();
      known_.signature.parts.clear();
      break;
    }
}

const Arguments::Part *LaunchFacts::argumentAt(std::size_t part) const {
  const host::Part &wanted = known_.signature.parts[part];
  return arguments_.partAt(wanted.argument, wanted.offset);
}

Value *LaunchFacts::leafValue(Emitter &emit, Expr leaf) {
  Type *type = emit.getIntNTy(leaf->type.bits);
  const auto parameter = [&](const std::string &name, Type *stored) {
    return emit.primitive({.op = ir::Op::Parameter, .immediate = leaf->type.isSigned}, stored, {},
                          name);
  };
  if (leaf->isConstant())
    return ConstantInt::get(type, static_cast<std::uint64_t>(leaf->value), leaf->type.isSigned);
  if (leaf->kind == Kind::HostValue) {
    const std::string name = hostName(known_.launch, leaf);
    declarations_.parameter({name, scalarType(type), leaf->type.isSigned, true});
    return parameter(name, type);
  }
  if (leaf->number() < host::firstPartSlot)
    return emit.primitive(leaf->number() < host::firstGridSlot ? ir::Op::LocalSize
                                                               : ir::Op::GroupCount,
                          type, {}, leaf->number() % 3);
  const Arguments::Part &part = *argumentAt(leaf->number() - host::firstPartSlot);
  return emit.CreateZExtOrTrunc(parameter(part.name, part.type), type);
}

Value *LaunchFacts::valueOf(Emitter &emit, Expr expr) {
  if (expr->operands().empty())
    return leafValue(emit, expr);
  Value *a = valueOf(emit, expr->at(0));
  if (expr->kind == Kind::Convert)
    return emit.CreateIntCast(a, emit.getIntNTy(expr->type.bits), expr->at(0)->type.isSigned);
  if (expr->kind == Kind::Not)
    return emit.CreateNot(a);
  Value *b = valueOf(emit, expr->at(1));
  if (expr->kind == Kind::Choice)
    return emit.CreateSelect(a, b, valueOf(emit, expr->at(2)));
  return arithmetic(emit, expr, a, emit.CreateZExtOrTrunc(b, a->getType()));
}

/// `size == a / d` is `size * d <= a < size * d + d` if both are positive, which spares the prover
/// a division. Null for any other condition.
Value *LaunchFacts::quotientAsBounds(Emitter &emit, Expr condition) {
  const auto isSize = [](Expr expr) { return expr->low >= 1 && expr->fits({32, true}); };
  if (condition->kind != Kind::Equal || condition->at(1)->kind != Kind::Div ||
      !isSize(condition->at(0)) || !isSize(condition->at(1)->at(1)))
    return nullptr;
  host::Pool &pool = *known_.pool;
  const Expr divisor = pool.convert(condition->at(1)->at(1), host::longType);
  const Expr least =
      pool.binary(Kind::Mul, pool.convert(condition->at(0), host::longType), divisor);
  const Expr dividend = condition->at(1)->at(0);
  const host::Type type = dividend->fits(host::longType) ? host::longType : host::sizeType;
  const auto wide = [&](Expr expr) { return pool.convert(expr, type); };
  return valueOf(emit, pool.binary(Kind::And, pool.atMost(wide(least), wide(dividend)),
                                   pool.binary(Kind::Less, wide(dividend),
                                               wide(pool.binary(Kind::Add, least, divisor)))));
}

void LaunchFacts::bind(Emitter &emit) {
  if (known_.launch.isPlain)
    emit.GetInsertBlock()->getParent()->addFnAttr(plainLaunchAttribute);
  std::map<std::size_t, Value *> starts;
  for (const auto [index, part] : enumerate(known_.signature.parts))
    if (part.isPointer) {
      starts[index] = argumentAt(index)->value;
      objects_[index] = *immediateOf(starts[index], ir::Op::Address);
    }
  for (const auto &[index, start] : starts) {
    const host::Part &part = known_.signature.parts[index];
    const auto moved = known_.launch.pointers.find(index);
    if (known_.launch.constants.contains(host::firstPartSlot + index))
      arguments_.replace(part.argument, part.offset, Constant::getNullValue(start->getType()));
    else if (GlobalVariable *variable =
                 moved == known_.launch.pointers.end()
                     ? nullptr
                     : usedVariable(*emit.GetInsertBlock()->getModule(), moved->second.symbol))
      arguments_.replace(part.argument, part.offset,
                         emit.CreatePtrAdd(emit.CreateAddrSpaceCast(variable, start->getType()),
                                           valueOf(emit, moved->second.offset)));
    else if (moved != known_.launch.pointers.end())
      arguments_.replace(part.argument, part.offset,
                         moved->second.offset->is(0)
                             ? starts.at(moved->second.owner)
                             : emit.CreatePtrAdd(starts.at(moved->second.owner),
                                                 valueOf(emit, moved->second.offset)));
  }
}

void LaunchFacts::setLength(Emitter &emit, ir::ObjectId object, Expr bytes, std::int64_t most) {
  Value *value = valueOf(emit, bytes);
  if (bytes->high > most && !bytes->isConstant())
    require(emit, emit.CreateAnd(emit.CreateICmpSGE(value, emit.getInt64(0)),
                                 emit.CreateICmpSLE(value, emit.getInt64(most))));
  emit.statement(ir::Op::SetLength, {value}, object);
}

void LaunchFacts::restoreDivisions(Function &function) {
  host::Launch &launch = known_.launch;
  StringMap<std::size_t> parts;
  for (std::size_t part = 0; part < known_.signature.parts.size(); ++part)
    parts[argumentAt(part)->name] = part;
  const auto constantAt = [&](std::size_t part) {
    const auto found = launch.constants.find(host::firstPartSlot + part);
    return found == launch.constants.end()
               ? nullptr
               : known_.pool->constant(found->second, host::unsignedType);
  };
  const auto known = std::exchange(launch.reciprocals, {});
  frontend::restoreDivisions(
      function, [&](Emitter &emit, StringRef first, StringRef second) -> Value * {
        if (!parts.contains(first) || !parts.contains(second))
          return nullptr;
        const std::size_t multiplier = parts.at(first);
        const std::size_t shift = parts.at(second);
        Expr divisor = nullptr;
        if (known.contains(multiplier) && known.at(multiplier).shift == shift)
          divisor = (launch.reciprocals[multiplier] = known.at(multiplier)).divisor;
        else if (constantAt(multiplier) != nullptr && constantAt(shift) != nullptr)
          divisor = divisorBehind(*known_.pool, constantAt(multiplier), constantAt(shift));
        return divisor != nullptr ? valueOf(emit, divisor) : nullptr;
      });
}

void LaunchFacts::dropUnused(Function &function) {
  if (known_.launch.sites.empty())
    return;
  StringSet<> used;
  for (const CallInst *call : allOf<CallInst>(function))
    if (immediateOf(call, ir::Op::Parameter) && !call->use_empty())
      used.insert(asPrimitive(call)->note);
  for (const auto [index, part] : enumerate(known_.signature.parts))
    if (!part.isPointer && !used.contains(argumentAt(index)->name))
      unused_.insert(index);
  eliminateUnusedParts(*known_.pool, unused_, known_.launch);
}

void LaunchFacts::finish(Function &function, const launch::Family &given) {
  host::Launch &launch = known_.launch;
  // What the host puts in its buffers is not known, so an index from there proves nothing.
  if (!launch.lengths.empty()) {
    const std::set<ir::ObjectId> direct = objectsIndexedWithoutData(function);
    std::erase_if(launch.lengths, [&](const auto &length) {
      return !direct.contains(objects_.at(length.first)) || length.second->low > largestBuffer;
    });
  }

  const GlobalVariable *shared = dynamicSharedIn(function);
  if (shared == nullptr ||
      (launch.sharedBytes != nullptr && launch.sharedBytes->low > largestShared))
    launch.sharedBytes = nullptr;
  restoreDivisions(function);
  dropUnused(function);

  Emitter emit(&*function.getEntryBlock().getFirstInsertionPt());
  emit.SetCurrentDebugLocation({});
  limitBlock(emit, function, given);
  openLeftovers(emit, function);
  lacksGrid_ = function.hasFnAttribute(lacksGridAttribute);
  for (const Expr condition : launch.conditions) {
    Value *bounds = quotientAsBounds(emit, condition);
    require(emit, bounds != nullptr ? bounds : valueOf(emit, condition));
  }
  for (const auto &[part, bytes] : launch.lengths) {
    for (const Expr step : launch.takenToFit(bytes)) {
      Value *first = valueOf(emit, step->at(0));
      require(emit, staysUnwrapped(emit, step->kind, first, valueOf(emit, step->at(1))));
    }
    setLength(emit, objects_.at(part), bytes, largestBuffer);
  }
  if (launch.sharedBytes != nullptr && !launch.sharedBytes->isConstant())
    setLength(emit, declarations_.objectOf(*shared), launch.sharedBytes, largestShared);
}

/// Says that they hold open values, since a proof would otherwise assume a flag to start at 0.
void LaunchFacts::openLeftovers(Emitter &emit, Function &function) {
  const auto open = [&](const std::string &object, Value *address, Type *type) {
    if (!left_.insert(object).second)
      return;
    const std::string name = "earlier::" + object;
    declarations_.parameter({name, scalarType(type), false, true});
    LoadInst *held = emit.CreateLoad(type, address);
    held->setMetadata(ghostMark, MDNode::get(emit.getContext(), {}));
    require(emit,
            emit.CreateICmpEQ(held, emit.primitive({.op = ir::Op::Parameter}, type, {}, name)));
  };
  const host::Launch &launch = known_.launch;
  std::set<std::string> symbols = launch.leftovers.symbols;
  std::set<ir::ObjectId> buffers;
  for (const std::size_t part : launch.leftovers.parts) {
    const auto moved = launch.pointers.find(part);
    buffers.insert(objects_.at(moved == launch.pointers.end() ? part : moved->second.owner));
    if (moved != launch.pointers.end() && !moved->second.symbol.empty())
      symbols.insert(moved->second.symbol);
  }
  for (GlobalVariable &variable : function.getParent()->globals()) {
    Type *type = nullptr;
    if (variable.getValueType()->isIntegerTy() && isLeftByEarlierLaunch(variable) &&
        isUsedIn(variable, function))
      type = variable.getValueType();
    else if (symbols.contains(variable.getName().str()))
      type = raisedSignalIn(function, variable);
    if (type == nullptr)
      continue;
    forgetInitialValue(variable);
    open(demangle(variable.getName()), &variable, type);
  }
  for (CallInst *call : allOf<CallInst>(function))
    if (const auto object = immediateOf(call, ir::Op::Address); object && buffers.contains(*object))
      if (Type *type = raisedSignalIn(function, *call))
        open(declarations_.kernel().objects[*object].name, emit.Insert(call->clone()), type);
}

/// Only the dimensions that the kernel reads are named, since any other is taken to be 1.
void LaunchFacts::limitBlock(Emitter &emit, Function &function, const launch::Family &given) {
  const std::optional<launch::OpenDim3> block = family(given).block;
  if (!known_.signature.mostThreads || *known_.signature.mostThreads >= host::mostThreadsInBlock ||
      given.block || (block && !std::ranges::contains(*block, std::optional<std::uint64_t>())))
    return;
  std::set<std::uint64_t> dimensions;
  for (const CallInst *call : allOf<CallInst>(function))
    for (const ir::Op op : {ir::Op::LocalId, ir::Op::LocalSize})
      if (const std::optional<std::uint64_t> dimension = immediateOf(call, op))
        dimensions.insert(*dimension);
  if (block)
    dimensions = {0, 1, 2};
  Value *threads = nullptr;
  for (const std::uint64_t dimension : dimensions) {
    Value *size = emit.primitive(ir::Op::LocalSize, emit.getInt32Ty(), {}, dimension);
    threads = threads == nullptr ? size : emit.CreateMul(threads, size);
  }
  limitsBlock_ = threads != nullptr;
  if (limitsBlock_)
    require(emit, emit.CreateICmpULE(threads, emit.getInt32(*known_.signature.mostThreads)));
}

launch::Family LaunchFacts::family(launch::Family given) const {
  for (const auto &[slot, value] : known_.launch.constants) {
    if (slot < host::firstPartSlot) {
      std::optional<launch::OpenDim3> &sizes =
          slot < host::firstGridSlot ? given.block : given.grid;
      if (!sizes)
        sizes.emplace();
      (*sizes)[slot % 3] = (*sizes)[slot % 3].value_or(static_cast<std::uint64_t>(value));
    } else if (const host::Part &part = known_.signature.parts[slot - host::firstPartSlot];
               !part.isPointer) {
      given.arguments.try_emplace(
          argumentAt(slot - host::firstPartSlot)->name,
          std::format("{:#x}",
                      static_cast<std::uint64_t>(host::Type{part.type.bits, false}.wrap(value))));
    }
  }
  if (const Expr bytes = known_.launch.sharedBytes; bytes != nullptr && bytes->isConstant())
    given.sharedBytes = given.sharedBytes.value_or(bytes->number());
  return given;
}

std::vector<std::string> LaunchFacts::assumptions() const {
  host::Launch shown = known_.launch;
  for (const std::size_t part : unused_)
    shown.constants.erase(host::firstPartSlot + part);
  std::vector<std::string> all = assumptionsOf(known_.signature, shown);
  if (lacksGrid_)
    all.emplace_back("the launch is not cooperative, so a barrier for the grid traps");
  for (const std::string &object : left_)
    all.push_back(object + " holds what an earlier launch left, since nothing resets it");
  if (limitsBlock_)
    all.push_back(std::format("a block has at most {} threads, as __launch_bounds__ says",
                              *known_.signature.mostThreads));
  return all;
}

} // namespace lockstep::frontend
