#include "frontend/builtins/cuda.h"

#include <llvm/ADT/StringSwitch.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
using ir::WarpOp;
namespace {

/// An intrinsic gives a value, or that and a predicate.
Value *resultOf(Call &c, std::pair<Value *, Value *> both) {
  return c.assemble(c.type(),
                    [&](Leaf leaf) { return leaf.offset == 0 ? both.first : both.second; });
}

Value *shuffleIntrinsic(Call &c) {
  const SmallVector<StringRef> parts = partsOf(c);
  const unsigned first = parts[1] == "sync" ? 1 : 0;
  return resultOf(c, shuffle(c, parts[1 + first], first == 1 ? c[0] : nullptr, c[first],
                             c[first + 1], c[first + 2]));
}

Value *reduceIntrinsic(Call &c) {
  StringRef mode = partsOf(c)[2];
  const bool isSigned = !mode.consume_front("u");
  return reduce(c, mode, isSigned, c[1], c[0]);
}

} // namespace

Value *laneId(Call &c) { return c.CreateAnd(c.linearLocalId(), ir::warpWidth - 1); }

Value *warp(Call &c, WarpOp op, Value *mask, Call::Values rest) {
  SmallVector<Value *> operands{mask ? mask : c.getInt32(~0U)};
  append_range(operands, rest);
  return c.primitive(
      {.op = Op::Warp, .unsynchronised = mask == nullptr, .immediate = std::to_underlying(op)},
      op == WarpOp::Sync ? c.getVoidTy() : c.getInt32Ty(), operands);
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

std::pair<Value *, Value *> match(Call &c, bool ofAll, Value *mask, Value *value) {
  Value *lanes = warp(c, WarpOp::Match, mask, {c.CreateZExt(value, c.getInt64Ty())});
  if (!ofAll)
    return {lanes, nullptr};
  // Lanes of the mask that have exited do not count.
  Value *present = warp(c, WarpOp::Ballot, mask, {c.getTrue()});
  Value *same = c.CreateICmpEQ(lanes, present);
  return {c.CreateSelect(same, lanes, c.getInt32(0)), same};
}

Value *reduce(Call &c, StringRef mode, bool isSigned, Value *mask, Value *value) {
  const auto op = StringSwitch<std::optional<WarpOp>>(mode)
                      .Case("add", WarpOp::ReduceAdd)
                      .Case("min", isSigned ? WarpOp::ReduceSMin : WarpOp::ReduceUMin)
                      .Case("max", isSigned ? WarpOp::ReduceSMax : WarpOp::ReduceUMax)
                      .Case("and", WarpOp::ReduceAnd)
                      .Case("or", WarpOp::ReduceOr)
                      .Case("xor", WarpOp::ReduceXor)
                      .Default(std::nullopt);
  if (op && value->getType()->isIntegerTy())
    return warp(c, *op, mask, {value});
  warp(c, WarpOp::Ballot, mask, {c.getFalse()});
  return c.opaque(false, "a reduction of floats by 'redux.sync'", value->getType(), {});
}

void addCudaWarps(BuiltinTable &table) {
  table.add("llvm.nvvm.bar.warp.sync", [](Call &c) { return warp(c, WarpOp::Sync, c[0], {}); });
  table.add("llvm.nvvm.shfl.*", shuffleIntrinsic);
  table.add("llvm.nvvm.vote.*", [](Call &c) {
    // In an annotation, `__all` speaks of every thread of the launch.
    if (c.name() == "llvm.nvvm.vote.all" && c.site().hasMetadata(ghostMark))
      return c.CreateAnd(c[0], inOtherThread(c, c[0]));
    return vote(c, partsOf(c)[1], c.size() == 2 ? c[0] : nullptr, c.arguments().back());
  });
  table.add("llvm.nvvm.activemask", activeMask);
  table.add("llvm.nvvm.match.*",
            [](Call &c) { return resultOf(c, match(c, partsOf(c)[1] == "all", c[0], c[1])); });
  table.add("llvm.nvvm.redux.sync.*", reduceIntrinsic);
}

} // namespace lockstep::frontend
