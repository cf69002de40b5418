#include "frontend/builtins/cuda.h"
#include "frontend/builtins/expand.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

constexpr StringLiteral scratchName = "scratch of cooperative groups";
constexpr unsigned scratchBytes = 288;
/// PTX's own barriers have the numbers below this.
constexpr unsigned firstTileBarrier = 16;
constexpr unsigned smallestTile = 64;
constexpr unsigned largestBlock = 1024;

Value *scratch(Call &c) {
  Module &module = *c.site().getModule();
  GlobalVariable *variable = module.getGlobalVariable(scratchName, true);
  if (variable == nullptr) {
    Type *type = ArrayType::get(c.getInt8Ty(), scratchBytes);
    variable = std::make_unique<GlobalVariable>(module, type, false, GlobalValue::InternalLinkage,
                                                UndefValue::get(type), scratchName, nullptr,
                                                GlobalValue::NotThreadLocal, localAddressSpace)
                   .release();
  }
  return c.reinterpret(variable, c.type());
}

/// The library has one word for all tiles of a size, which the first argument points to.
Value *tileSize(Call &c) {
  Value *offset =
      c.CreateTrunc(c.primitive(Op::PointerOffset, c.getInt64Ty(), {c[0]}), c.getInt32Ty());
  return c.CreateShl(c.getInt32(smallestTile), c.CreateLShr(offset, 2));
}

/// Tiles of all sizes are numbered as the nodes of a binary tree.
Value *tileBarrier(Call &c, Value *size, bool waits) {
  Value *node = c.CreateUDiv(c.CreateAdd(c.linearLocalId(), c.getInt32(largestBlock)), size);
  return numberedBarrier(c, waits, c.CreateAdd(node, c.getInt32(firstTileBarrier)), size);
}

Value *threadsIn(Call &c) { return c.CreateMul(c.arguments().back(), c.getInt32(ir::warpWidth)); }

/// One warp goes on alone and releases the others. The library picks the last to arrive, and no
/// result depends on which it is.
Value *electWarp(Call &c) {
  Value *size = threadsIn(c);
  tileBarrier(c, size, true);
  Value *isFirst = c.CreateICmpULT(c.CreateURem(c[1], size), c.getInt32(ir::warpWidth));
  c.onlyIf(c.CreateNot(isFirst), [&] { tileBarrier(c, size, true); });
  return isFirst;
}

BuiltinTable::Expansion unmodelled(const char *note) {
  return [note](Call &) -> Value * { throw Unmodelled{note}; };
}

} // namespace

void hideTileScratch(Function &function) {
  const GlobalVariable *variable = function.getParent()->getGlobalVariable(scratchName, true);
  if (variable == nullptr)
    return;
  // The library counts on the lanes of a warp to keep in step there.
  const SyncScope::ID block = function.getContext().getOrInsertSyncScopeID("block");
  for (Instruction *access : allOf<Instruction>(function)) {
    const Value *pointer = getLoadStorePointerOperand(access);
    if (pointer == nullptr || getUnderlyingObject(pointer, 0) != variable)
      continue;
    if (auto *load = dyn_cast<LoadInst>(access))
      load->setAtomic(AtomicOrdering::Monotonic, block);
    else
      cast<StoreInst>(access)->setAtomic(AtomicOrdering::Monotonic, block);
  }
}

void addCooperativeGroups(BuiltinTable &table) {
  table.add("grid_group::is_valid", [](Call &c) {
    if (Function &kernel = *c.site().getFunction(); kernel.hasFnAttribute(plainLaunchAttribute)) {
      kernel.addFnAttr(lacksGridAttribute);
      return c.getFalse();
    }
    c.assume("the launch is cooperative, so that all its blocks run at once");
    return c.getTrue();
  });
  table.add("details::grid::sync __lockstep_grid_barrier", [](Call &c) {
    return c.primitive({.op = Op::GridBarrier, .spaces = allMemory}, c.getVoidTy());
  });
  table.add("details::grid::barrier_*",
            unmodelled("a barrier for the whole grid that is split into arrival and wait"));
  table.add("details::multi_grid::*", unmodelled("a launch on several GPUs"));

  table.add("details::get_scratch_ptr", scratch);
  table.add("details::sync_warps details::sync_warps_arrive",
            [](Call &c) { return tileBarrier(c, threadsIn(c), true); });
  table.add("details::sync_warps_wait*", [](Call &c) { return tileBarrier(c, tileSize(c), true); });
  table.add("details::sync_warps_last_releases", electWarp);
  table.add("details::sync_warps_release",
            [](Call &c) { return tileBarrier(c, threadsIn(c), false); });
  table.add("details::sync_warps_reset",
            [](Call &c) { return warp(c, ir::WarpOp::Sync, c.getInt32(~0U), {}); });
}

} // namespace lockstep::frontend
