#include "frontend/builtins/cuda.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::AtomicOp;
using ir::Op;
using ir::WarpOp;
namespace {

constexpr ir::Spaces allMemory{true, true, true};

Value *id(Call &c, Op op, unsigned dimension) {
  return c.primitive(op, c.getInt32Ty(), {}, dimension);
}

Value *laneId(Call &c) {
  Value *linear = id(c, Op::LocalId, 2);
  for (unsigned d = 2; d-- > 0;)
    linear = c.CreateAdd(c.CreateMul(linear, id(c, Op::LocalSize, d)), id(c, Op::LocalId, d));
  return c.CreateAnd(linear, ir::warpWidth - 1);
}

Value *warp(Call &c, WarpOp op, Value *mask, Call::Values rest) {
  SmallVector<Value *> operands{mask ? mask : c.getInt32(~0U)};
  append_range(operands, rest);
  return c.primitive(
      {.op = Op::Warp, .unsynchronised = mask == nullptr, .immediate = std::to_underlying(op)},
      op == WarpOp::Sync ? c.getVoidTy() : c.getInt32Ty(), operands);
}

/// The parts of an intrinsic's name after `llvm.nvvm.`.
SmallVector<StringRef> partsOf(const Call &c) {
  SmallVector<StringRef> parts;
  c.name().drop_front(StringRef("llvm.nvvm.").size()).split(parts, '.');
  return parts;
}

Value *shuffleIntrinsic(Call &c) {
  const SmallVector<StringRef> parts = partsOf(c);
  const unsigned first = parts[1] == "sync" ? 1 : 0;
  const auto [value, inRange] = shuffle(c, parts[1 + first], first == 1 ? c[0] : nullptr, c[first],
                                        c[first + 1], c[first + 2]);
  return c.assemble(c.type(), [&](Leaf leaf) { return leaf.offset == 0 ? value : inRange; });
}

void requireDefaultBarrier(Call &c) {
  if (c.name().ends_with(".count") || !isa<ConstantInt>(c[0]) || c.constant(0) != 0)
    throw Unmodelled{"a named barrier"};
}

Value *barrierReduction(Call &c) {
  requireDefaultBarrier(c);
  const StringRef mode = partsOf(c)[3];
  Value *count = c.primitive({.op = Op::BarrierCount, .spaces = allMemory}, c.getInt32Ty(),
                             {mode == "and" ? c.CreateNot(c[1]) : c[1]});
  if (mode == "popc")
    return count;
  return mode == "and" ? c.CreateIsNull(count) : c.CreateIsNotNull(count);
}

Value *scopedAtomic(Call &c) {
  const SmallVector<StringRef> parts = partsOf(c);
  // One intrinsic serves both signs; only the name of the function around it tells them apart.
  const DebugLoc &location = c.site().getDebugLoc();
  const bool isUnsigned =
      location && location->getScope()->getSubprogram()->getName().starts_with("__u");
  const AtomicOp op = StringSwitch<AtomicOp>(parts[1])
                          .Case("add", parts[3] == "f" ? AtomicOp::FAdd : AtomicOp::Add)
                          .Case("and", AtomicOp::And)
                          .Case("or", AtomicOp::Or)
                          .Case("xor", AtomicOp::Xor)
                          .Case("min", isUnsigned ? AtomicOp::UMin : AtomicOp::SMin)
                          .Case("max", isUnsigned ? AtomicOp::UMax : AtomicOp::SMax)
                          .Case("inc", AtomicOp::IncrementWrap)
                          .Case("dec", AtomicOp::DecrementWrap)
                          .Case("exch", AtomicOp::Exchange)
                          .Default(AtomicOp::CompareExchange);
  const ir::Scope scope = parts[4] == "cta" ? ir::Scope::Group : ir::Scope::Device;
  return op == AtomicOp::CompareExchange
             ? c.atomic(op, {c[0], c[2], c[1]}, scope, ir::Order::Relaxed)
             : c.atomic(op, {c[0], c[1]}, scope, ir::Order::Relaxed);
}

bool onlyPointsAtConstants(const Value *buffer) {
  return all_of(buffer->users(), [](const User *user) {
    const auto *store = dyn_cast<StoreInst>(user);
    if (store == nullptr)
      return !isa<GetElementPtrInst, CastInst>(user) || onlyPointsAtConstants(user);
    if (!store->getValueOperand()->getType()->isPointerTy())
      return true;
    SmallVector<const Value *> targets;
    getUnderlyingObjects(store->getValueOperand(), targets);
    return all_of(targets, [](const Value *target) {
      return isa<GlobalVariable>(target) && cast<GlobalVariable>(target)->isConstant();
    });
  });
}

Value *print(Call &c) {
  StringRef format;
  const bool mayReadStrings = !getConstantStringInfo(c[0], format) ||
                              any_of(drop_begin(split(format, '%')), [](StringRef conversion) {
                                return conversion.ltrim("0123456789.*-+ #").starts_with("s");
                              });
  if (mayReadStrings && !isa<Constant>(c[1]) && !onlyPointsAtConstants(getUnderlyingObject(c[1])))
    throw Unmodelled{"printf of a string that is not a literal"};
  return c.opaque(false, "the result of 'printf'", c.type(), {});
}

/// Empty if that is not known.
StringRef spaceOf(const Value *base) {
  if (isa<AllocaInst>(base))
    return "local";
  if (const auto *variable = dyn_cast<GlobalVariable>(base))
    return variable->getAddressSpace() == 3 ? "shared"
                                            : (variable->getAddressSpace() == 1 ? "global" : "");
  return immediateOf(base, Op::Address) ? "global" : "";
}

Value *isInSpace(Call &c) {
  SmallVector<const Value *> bases;
  getUnderlyingObjects(c[0], bases, nullptr, 0);
  const StringRef space = bases.empty() ? "" : spaceOf(bases.front());
  if (space.empty() || any_of(bases, [&](const Value *base) { return spaceOf(base) != space; }))
    return c.pureResult();
  return c.getInt1(partsOf(c)[1] == space);
}

Value *otherIntrinsic(Call &c) {
  if (!c.site().doesNotAccessMemory() || c.site().getCalledFunction()->isConvergent() ||
      c.type()->isPointerTy() || c.type()->isVoidTy())
    c.reject("of the GPU");
  return c.pureResult();
}

} // namespace

Value *specialRegister(Call &c, StringRef name, Type *type) {
  const auto [base, axis] = name.split('.');
  if (const auto op = StringSwitch<std::optional<Op>>(base)
                          .Case("tid", Op::LocalId)
                          .Case("ntid", Op::LocalSize)
                          .Case("ctaid", Op::GroupId)
                          .Case("nctaid", Op::GroupCount)
                          .Default(std::nullopt);
      op && is_contained({"x", "y", "z"}, axis))
    return c.CreateZExtOrTrunc(id(c, *op, axis.front() - 'x'), type);
  if (name == "warpsize")
    return ConstantInt::get(type, ir::warpWidth);
  if (name == "laneid")
    return c.CreateZExtOrTrunc(laneId(c), type);
  if (name.consume_front("lanemask")) {
    const StringRef relation = name.drop_front();
    Value *own = c.CreateShl(c.getInt32(1), laneId(c));
    Value *below = c.CreateSub(own, c.getInt32(1));
    Value *mask = relation == "le" || relation == "gt" ? c.CreateOr(below, own) : below;
    return relation == "eq" ? own : (relation.starts_with("g") ? c.CreateNot(mask) : mask);
  }
  return c.opaque(false, "the register %" + name, type, {});
}

std::pair<Value *, Value *> shuffle(Call &c, StringRef mode, Value *mask, Value *value, Value *lane,
                                    Value *limits) {
  const WarpOp op = StringSwitch<WarpOp>(mode)
                        .Case("up", WarpOp::ShuffleUp)
                        .Case("down", WarpOp::ShuffleDown)
                        .Case("bfly", WarpOp::ShuffleXor)
                        .Default(WarpOp::ShuffleIndex);
  Value *result = warp(c, op, mask, {c.CreateBitCast(value, c.getInt32Ty()), lane, limits});

  Value *own = laneId(c);
  Value *operand = c.CreateAnd(lane, ir::warpWidth - 1);
  Value *segment = c.CreateAnd(c.CreateLShr(limits, 8), ir::warpWidth - 1);
  const auto inSegment = [&](Value *position) {
    return c.CreateOr(c.CreateAnd(own, segment),
                      c.CreateAnd(c.CreateAnd(position, ir::warpWidth - 1), c.CreateNot(segment)));
  };
  Value *limit = inSegment(limits);
  Value *inRange = nullptr;
  switch (op) {
  case WarpOp::ShuffleUp: inRange = c.CreateICmpSGE(c.CreateSub(own, operand), limit); break;
  case WarpOp::ShuffleDown: inRange = c.CreateICmpSLE(c.CreateAdd(own, operand), limit); break;
  case WarpOp::ShuffleXor: inRange = c.CreateICmpSLE(c.CreateXor(own, operand), limit); break;
  default: inRange = c.CreateICmpSLE(inSegment(operand), limit);
  }
  return {c.CreateBitCast(result, value->getType()), inRange};
}

Value *vote(Call &c, StringRef mode, Value *mask, Value *predicate) {
  const auto ballot = [&](Value *of) { return warp(c, WarpOp::Ballot, mask, {of}); };
  if (mode == "ballot")
    return ballot(predicate);
  if (mode == "any")
    return c.CreateIsNotNull(ballot(predicate));
  Value *all = c.CreateIsNull(ballot(c.CreateNot(predicate)));
  return mode == "all" ? all : c.CreateOr(all, c.CreateIsNull(ballot(predicate)));
}

Value *activeMask(Call &c) { return warp(c, WarpOp::ActiveMask, nullptr, {c.getInt32(0)}); }

Value *textureFetch(Call &c, const Twine &note, Type *type, Call::Values operands) {
  c.assume("the kernel does not write memory that it reads as a texture");
  return c.opaque(true, note, type, operands);
}

Value *surfaceAddress(Call &c, Value *handle, Value *xBytes, Value *y, Value *z) {
  const std::optional<Primitive> parameter = asPrimitive(handle);
  if (!parameter || parameter->instruction.op != Op::Parameter)
    throw Unmodelled{"a surface that is chosen at run time"};
  return c.texelAddress(parameter->note, xBytes, y, z);
}

void addCudaThreads(BuiltinTable &table) {
  table.add("llvm.nvvm.*", otherIntrinsic);
  table.add("llvm.nvvm.read.ptx.sreg.*",
            [](Call &c) { return specialRegister(c, c.name().split("sreg.").second, c.type()); });
  table.add("llvm.nvvm.barrier.cta.sync.*", [](Call &c) {
    requireDefaultBarrier(c);
    return c.barrier(allMemory);
  });
  table.add("llvm.nvvm.barrier.cta.red.*", barrierReduction);
  table.add("__lockstep_grid_barrier",
            [](Call &) -> Value * { throw Unmodelled{"a barrier for the whole grid"}; });
  table.add("llvm.nvvm.membar.*", [](Call &c) {
    return c.fence(c.name().ends_with("cta") ? ir::Scope::Group : ir::Scope::Device,
                   ir::Order::AcquireRelease, allMemory);
  });
  table.add("llvm.nvvm.bar.warp.sync", [](Call &c) { return warp(c, WarpOp::Sync, c[0], {}); });
  table.add("llvm.nvvm.shfl.*", shuffleIntrinsic);
  table.add("llvm.nvvm.vote.*", [](Call &c) {
    // In an annotation, `__all` speaks of every thread of the launch.
    if (c.name() == "llvm.nvvm.vote.all" && c.site().hasMetadata(ghostMark))
      return c.CreateAnd(c[0], inOtherThread(c, c[0]));
    return vote(c, partsOf(c)[1], c.size() == 2 ? c[0] : nullptr, c.arguments().back());
  });
  table.add("llvm.nvvm.activemask", activeMask);
  table.add("llvm.nvvm.atomic.*", scopedAtomic);
  table.add("llvm.nvvm.ldu.global.*",
            [](Call &c) { return c.loadScalars(c.type(), c[0], Align(c.constant(1))); });
  table.add("llvm.nvvm.nanosleep", [](Call &) { return nullptr; });
  table.add("llvm.nvvm.isspacep.*", isInSpace);
  table.add("vprintf", print);

  table.add("llvm.nvvm.texsurf.handle.internal.*", [](Call &c) {
    return c.primitive({.op = Op::Parameter}, c.type(), {},
                       demangle(c[0]->stripPointerCasts()->getName()));
  });
  table.add("__lockstep_texel",
            [](Call &c) { return textureFetch(c, "a texture fetch", c.type(), c.arguments()); });
  table.add("__lockstep_surface",
            [](Call &c) { return surfaceAddress(c, c[0], c[1], c[2], c[3]); });
}

} // namespace lockstep::frontend
