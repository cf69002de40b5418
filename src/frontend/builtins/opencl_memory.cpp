#include "frontend/builtins/call.h"
#include "frontend/builtins/compare_exchange.h"
#include "frontend/builtins/notes.h"
#include "frontend/builtins/rounding.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::AtomicOp;
using ir::Op;
namespace {

constexpr unsigned dimensions = 3;
constexpr std::uint64_t maxWaitedEvents = 1024;

Value *id(Call &c, Op op, unsigned dimension) {
  return c.primitive(op, c.getInt64Ty(), {}, dimension);
}

Value *launchSize(Call &c, std::string_view name) {
  return c.primitive({.op = Op::Parameter}, c.getInt64Ty(), {}, name);
}

Value *enqueuedSize(Call &c, unsigned d) {
  return c.isForRun() ? launchSize(c, enqueuedSizeNames.at(d)) : id(c, Op::LocalSize, d);
}

Value *globalSize(Call &c, unsigned d) {
  if (c.isForRun())
    return launchSize(c, globalSizeNames.at(d));
  return c.CreateMul(id(c, Op::GroupCount, d), id(c, Op::LocalSize, d));
}

Value *globalIdWithoutOffset(Call &c, unsigned d) {
  return c.CreateAdd(c.CreateMul(id(c, Op::GroupId, d), enqueuedSize(c, d)), id(c, Op::LocalId, d));
}

using InDimension = std::function<Value *(Call &, unsigned)>;

InDimension idOf(Op op) {
  return [op](Call &c, unsigned d) { return id(c, op, d); };
}

/// `beyond` is the result for a dimension that does not exist.
BuiltinTable::Expansion byDimension(const InDimension &get, std::uint64_t beyond) {
  return [=](Call &c) {
    Value *result = c.getInt64(beyond);
    for (unsigned d = dimensions; d-- > 0;)
      if (!isa<ConstantInt>(c[0]))
        result = c.CreateSelect(c.CreateICmpEQ(c[0], c.getInt32(d)), get(c, d), result);
      else if (c.constant(0) == d)
        result = get(c, d);
    return result;
  };
}

BuiltinTable::Expansion linearId(const InDimension &position, const InDimension &size) {
  return [=](Call &c) {
    Value *result = position(c, dimensions - 1);
    for (unsigned d = dimensions - 1; d-- > 0;)
      result = c.CreateAdd(c.CreateMul(result, size(c, d)), position(c, d));
    return result;
  };
}

void addWorkItemFunctions(BuiltinTable &table) {
  table.add("get_local_id", byDimension(idOf(Op::LocalId), 0));
  table.add("get_group_id", byDimension(idOf(Op::GroupId), 0));
  table.add("get_local_size", byDimension(idOf(Op::LocalSize), 1));
  table.add("get_enqueued_local_size", byDimension(enqueuedSize, 1));
  table.add("get_num_groups", byDimension(idOf(Op::GroupCount), 1));
  table.add("get_global_offset", byDimension(idOf(Op::GlobalOffset), 0));
  table.add("get_global_size", byDimension(globalSize, 1));
  const auto globalId = [](Call &c, unsigned d) {
    return c.CreateAdd(globalIdWithoutOffset(c, d), id(c, Op::GlobalOffset, d));
  };
  table.add("get_global_id", byDimension(globalId, 0));
  table.add("get_local_linear_id", linearId(idOf(Op::LocalId), idOf(Op::LocalSize)));
  table.add("get_global_linear_id", linearId(globalIdWithoutOffset, globalSize));
  table.add("get_work_dim", [](Call &c) { return c.primitive(Op::WorkDimensions, c.type()); });
}

/// The numbers here and below are those of Clang's opencl-c-base.h.
constexpr std::uint64_t localFlag = 1;
constexpr std::uint64_t globalFlag = 2;

/// Before OpenCL C 2.0 gave images a flag of their own, the global one covered them.
std::uint64_t imageFlag(Call &c) {
  const NamedMDNode *version = c.site().getModule()->getNamedMetadata("opencl.ocl.version");
  return mdconst::extract<ConstantInt>(version->getOperand(0)->getOperand(0))->isOne() ? globalFlag
                                                                                       : 4;
}

ir::Spaces spacesIn(Call &c, std::uint64_t flags) {
  return {(flags & localFlag) != 0, (flags & globalFlag) != 0, (flags & imageFlag(c)) != 0};
}

ir::Spaces spacesAt(Call &c, std::size_t i) { return spacesIn(c, c.constant(i)); }

Value *barrierWithComputedFlags(Call &c) {
  const auto names = [&](std::uint64_t flags) {
    return c.CreateIsNotNull(c.CreateAnd(c[0], flags));
  };
  const ir::Spaces certain = spacesIn(c, computeKnownBits(c[0], c.layout()).One.getZExtValue());
  return c.primitive({.op = Op::Barrier, .spaces = certain}, c.getVoidTy(),
                     {names(localFlag), names(globalFlag), names(imageFlag(c))});
}

ir::Order orderAt(Call &c, std::size_t i) {
  switch (i < c.size() ? c.constant(i) : __ATOMIC_SEQ_CST) {
  case __ATOMIC_RELAXED: return ir::Order::Relaxed;
  case __ATOMIC_ACQUIRE: return ir::Order::Acquire;
  case __ATOMIC_RELEASE: return ir::Order::Release;
  default: return ir::Order::AcquireRelease;
  }
}

ir::Scope scopeAt(Call &c, std::size_t i) {
  if (i >= c.size())
    return ir::Scope::Device;
  switch (c.constant(i)) {
  case 0: return ir::Scope::Thread;
  case 1: return ir::Scope::Group;
  case 4: return ir::Scope::Warp;
  default: return ir::Scope::Device;
  }
}

void addSynchronisation(BuiltinTable &table) {
  table.add("barrier work_group_barrier", [](Call &c) { return openCLBarrier(c, Op::Barrier); });
  for (const auto &[name, order] : {std::pair{"mem_fence", ir::Order::AcquireRelease},
                                    {"read_mem_fence", ir::Order::Acquire},
                                    {"write_mem_fence", ir::Order::Release}})
    table.add(name, [order](Call &c) { return c.fence(ir::Scope::Group, order, spacesAt(c, 0)); });
  table.add("atomic_work_item_fence",
            [](Call &c) { return c.fence(scopeAt(c, 2), orderAt(c, 1), spacesAt(c, 0)); });
}

/// The order is argument `orderIndex`, if it is there, and the scope argument `scopeIndex`. A
/// sequentially consistent atomic names both spaces, since it orders more than its own.
ir::Instruction c11Atomic(Call &c, Op op, Type *type, std::size_t orderIndex,
                          std::size_t scopeIndex) {
  const bool isSequential = orderIndex >= c.size() || c.constant(orderIndex) == __ATOMIC_SEQ_CST;
  return {.op = op,
          .scope = scopeAt(c, scopeIndex),
          .order = orderAt(c, orderIndex),
          .spaces = {.local = isSequential, .global = isSequential},
          .alignment = static_cast<std::uint16_t>(c.layout().getTypeStoreSize(type))};
}

/// The order is argument `orderIndex`, if it is there, and the scope the one after.
Value *update(Call &c, AtomicOp op, Value *operand, bool isC11, std::size_t orderIndex) {
  if (operand->getType()->isFloatingPointTy() && op != AtomicOp::Exchange) {
    if (op == AtomicOp::Sub)
      operand = c.CreateFNeg(operand);
    op = op == AtomicOp::SMin ? AtomicOp::FMin
                              : (op == AtomicOp::SMax ? AtomicOp::FMax : AtomicOp::FAdd);
  } else if (!c.isSigned() && (op == AtomicOp::SMin || op == AtomicOp::SMax)) {
    op = op == AtomicOp::SMin ? AtomicOp::UMin : AtomicOp::UMax;
  }
  if (!isC11)
    return c.atomic(op, {c[0], operand}, ir::Scope::Device, ir::Order::Relaxed);
  ir::Instruction atomic = c11Atomic(c, Op::Atomic, operand->getType(), orderIndex, orderIndex + 1);
  atomic.immediate = std::to_underlying(op);
  return c.primitive(atomic, operand->getType(), {c[0], operand});
}

Value *atomicAccess(Call &c, Value *stored, std::size_t orderIndex) {
  Type *type = stored ? stored->getType() : c.type();
  ir::Instruction access =
      c11Atomic(c, stored ? Op::Store : Op::Load, type, orderIndex, orderIndex + 1);
  if (access.order == ir::Order::AcquireRelease)
    access.order = stored ? ir::Order::Release : ir::Order::Acquire;
  return stored ? c.primitive(access, c.getVoidTy(), {c[0], stored})
                : c.primitive(access, type, {c[0]});
}

/// Gives the old value and whether the exchange was made.
std::pair<Value *, Value *> tryExchange(Call &c, Value *expected) {
  Type *type = expected->getType();
  ir::Instruction exchange = c11Atomic(c, Op::Atomic, type, 3, 5);
  exchange.immediate = std::to_underlying(AtomicOp::CompareExchange);
  const ir::Instruction failure = c11Atomic(c, Op::Load, type, 4, 5);
  setFailureOrder(exchange, failure.order);
  if (failure.order == ir::Order::Acquire)
    exchange.spaces = failure.spaces;
  Value *found = c.primitive(exchange, type, {c[0], c.CreateBitCast(c[2], type), expected});
  if (!c.name().contains("weak"))
    return {found, c.CreateICmpEQ(found, expected)};
  const auto [old, tried] = letFailSpuriously(*cast<Instruction>(found), expected);
  c.SetInsertPoint(&c.site());
  return {old, c.CreateAnd(tried, c.CreateICmpEQ(old, expected))};
}

Value *compareExchange(Call &c) {
  Type *bits = c.getIntNTy(c[2]->getType()->getScalarSizeInBits());
  Value *expected = c.CreateLoad(bits, c[1]);
  const auto [old, succeeded] = tryExchange(c, expected);
  // Writing back an equal value to private memory changes nothing.
  if (isa<AllocaInst>(getUnderlyingObject(c[1]))) {
    c.CreateStore(old, c[1]);
    return succeeded;
  }
  c.onlyIf(c.CreateNot(succeeded), [&] { c.CreateStore(old, c[1]); });
  return succeeded;
}

void addAtomics(BuiltinTable &table) {
  for (const auto &[name, op] : {std::pair{"add", AtomicOp::Add},
                                 {"sub", AtomicOp::Sub},
                                 {"and", AtomicOp::And},
                                 {"or", AtomicOp::Or},
                                 {"xor", AtomicOp::Xor},
                                 {"min", AtomicOp::SMin},
                                 {"max", AtomicOp::SMax},
                                 {"xchg", AtomicOp::Exchange}}) {
    table.add(Twine("atomic_") + name + " atom_" + name,
              [op](Call &c) { return update(c, op, c[1], false, 2); });
    table.add(op == AtomicOp::Exchange ? "atomic_exchange*"
                                       : "atomic_fetch_" + std::string(name) + "*",
              [op](Call &c) { return update(c, op, c[1], true, 2); });
  }
  table.add("atomic_inc atom_inc atomic_dec atom_dec", [](Call &c) {
    return update(c, c.name().ends_with("inc") ? AtomicOp::Add : AtomicOp::Sub,
                  ConstantInt::get(c.type(), 1), false, 1);
  });
  table.add("atomic_cmpxchg atom_cmpxchg", [](Call &c) {
    return c.atomic(AtomicOp::CompareExchange, {c[0], c[2], c[1]}, ir::Scope::Device,
                    ir::Order::Relaxed);
  });
  table.add("atomic_init", [](Call &c) { return c.CreateStore(c[1], c[0]); });
  table.add("atomic_load*", [](Call &c) { return atomicAccess(c, nullptr, 1); });
  table.add("atomic_store*", [](Call &c) { return atomicAccess(c, c[1], 2); });
  table.add("atomic_compare_exchange_*", compareExchange);
  table.add("atomic_flag_clear*", [](Call &c) { return atomicAccess(c, c.getInt32(0), 1); });
  table.add("atomic_flag_test_and_set*", [](Call &c) {
    return c.CreateIsNotNull(update(c, AtomicOp::Exchange, c.getInt32(1), true, 1));
  });
}

/// Where a vload or vstore of the given type starts, and how it is aligned.
std::pair<Value *, Align> vectorPlace(Call &c, Type *type, Value *offset, Value *pointer) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  const bool isAligned = c.name().contains("a_half");
  const unsigned lanes = vector ? vector->getNumElements() : 1;
  const unsigned stride = isAligned ? bit_ceil(lanes) : lanes;
  return {c.CreateGEP(ArrayType::get(type->getScalarType(), stride), pointer, offset),
          Align(std::uint64_t{type->getScalarSizeInBits()} / 8 * (isAligned ? stride : 1))};
}

Value *vectorLoad(Call &c) {
  Type *stored = c.name().contains("_half") ? c.type()->getWithNewType(c.getHalfTy()) : c.type();
  const auto [pointer, alignment] = vectorPlace(c, stored, c[0], c[1]);
  return c.CreateFPCast(c.loadScalars(stored, pointer, alignment), c.type());
}

Value *vectorStore(Call &c) {
  Value *value = c[0];
  if (c.name().contains("_half")) {
    const SmallVector<Value *> lanes = c.scalars(value);
    unsigned next = 0;
    value = c.assemble(value->getType()->getWithNewType(c.getHalfTy()), [&](Leaf leaf) {
      return c.convert(Op::FloatToFloat, lanes[next++], leaf.type,
                       roundingIn(c.name()).value_or(ir::Rounding::Nearest));
    });
  }
  const auto [pointer, alignment] = vectorPlace(c, value->getType(), c[1], c[2]);
  c.storeScalars(value, pointer, alignment);
  return nullptr;
}

/// From a demangled pointer type such as `unsigned int vector[3] AS3*`.
std::uint64_t pointeeBytes(StringRef type) {
  std::uint64_t bytes = 4;
  for (const auto &[name, size] :
       {std::pair{"char", 1}, {"short", 2}, {"half", 2}, {"long", 8}, {"double", 8}})
    if (type.contains(name))
      bytes = size;
  unsigned lanes = 1;
  StringRef rest = type.split("vector[").second;
  rest.consumeInteger(10, lanes);
  return bytes * bit_ceil(lanes);
}

Value *asyncCopy(Call &c) {
  Value *toStride = c.getInt64(1);
  Value *fromStride = toStride;
  if (c.name().contains("strided") && c[3] == c.getInt64(0))
    c.reject("with a stride of 0");
  if (c.name().contains("strided"))
    (c[0]->getType()->getPointerAddressSpace() == 3 ? fromStride : toStride) = c[3];
  return c.primitive(Op::AsyncCopy, c.type(),
                     {c[0], c[1], c[2], toStride, fromStride, c.arguments().back()},
                     pointeeBytes(c.parameter(0)));
}

Value *waitForEvents(Call &c) {
  Type *event = TargetExtType::get(c.getContext(), "spirv.Event");
  const auto wait = [&](Value *index) {
    c.statement(Op::AsyncWait, {c.CreateLoad(event, c.CreateGEP(event, c[1], index))});
  };
  if (c.isForRun() && !isa<ConstantInt>(c[0])) {
    c.onlyIf(c.CreateICmpSGT(c[0], c.getInt32(0)), [&] { c.repeat(c[0], wait); });
    return nullptr;
  }
  if (c.constant(0) > maxWaitedEvents)
    c.reject("with more than " + Twine(maxWaitedEvents) + " events");
  for (std::uint64_t i = 0; i < c.constant(0); ++i)
    wait(c.getInt64(i));
  return nullptr;
}

} // namespace

Value *openCLBarrier(Call &call, Op op) {
  const ir::Scope own = op == Op::Barrier ? ir::Scope::Group : ir::Scope::Warp;
  const ir::Scope scope = call.size() > 1 ? scopeAt(call, 1) : own;
  if (op == Op::Barrier && scope == own && !isa<ConstantInt>(call[0]))
    return barrierWithComputedFlags(call);
  const ir::Spaces spaces = spacesAt(call, 0);
  if (scope < own && (spaces.global || spaces.image))
    call.reject("with a scope that is narrower than its threads");
  if (scope > own)
    call.fence(scope, ir::Order::Release, spaces);
  call.primitive({.op = op, .spaces = spaces}, call.getVoidTy());
  return scope > own ? call.fence(scope, ir::Order::Acquire, spaces) : nullptr;
}

void addOpenCLMemory(BuiltinTable &table) {
  addWorkItemFunctions(table);
  addSynchronisation(table);
  addAtomics(table);
  table.add("vload*", vectorLoad);
  table.add("vstore*", vectorStore);
  table.add("async_work_group_copy async_work_group_strided_copy", asyncCopy);
  table.add("wait_group_events", waitForEvents);
  table.add("prefetch", [](Call &) { return nullptr; });
  // OpenCL's %s takes only literals, so printf reads nothing that a kernel could write.
  table.add("printf",
            [](Call &c) { return c.opaque(false, "the result of 'printf'", c.type(), {}); });
  table.add("get_fence", [](Call &c) {
    return c.CreateSelect(c.isInSpace(c[0], localAddressSpace), c.getInt32(localFlag),
                          c.getInt32(globalFlag));
  });
  table.add("__to_global __to_local __to_private", [](Call &c) {
    Value *isThere = c.isInSpace(c[0], c.type()->getPointerAddressSpace());
    return c.CreateSelect(isThere, c.reinterpret(c[0], c.type()), Constant::getNullValue(c.type()));
  });
}

} // namespace lockstep::frontend
