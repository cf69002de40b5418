#include "frontend/normalise/emitter.h"
#include "frontend/normalise/evaluator.h"
#include "frontend/normalise/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr unsigned maxTrips = 32;
/// The instructions that unrolling may add for one array, and for a whole kernel.
constexpr std::size_t maxGrowthForArray = 6'000;
constexpr std::size_t maxGrowth = 20'000;

using Loops = SmallSetVector<Loop *, 8>;

/// The private variables from which an address, or an event that is waited for, is computed.
SmallSetVector<AllocaInst *, 8> variablesInAddresses(Function &function) {
  SmallSetVector<Value *, 32> sources;
  for (Instruction *instruction : allOf<Instruction>(function))
    if (!isHarmless(*instruction) && instruction->mayReadOrWriteMemory())
      for (Value *operand : instruction->operands())
        if ((operand->getType()->isPointerTy() && findAllocaForValue(operand) == nullptr) ||
            immediateOf(instruction, ir::Op::AsyncWait))
          sources.insert(operand);
  SmallSetVector<AllocaInst *, 8> variables;
  for (std::size_t i = 0; i < sources.size(); ++i)
    if (auto *load = dyn_cast<LoadInst>(sources[i])) {
      if (AllocaInst *variable = findAllocaForValue(load->getPointerOperand()))
        variables.insert(variable);
    } else if (auto *step = dyn_cast<Instruction>(sources[i])) {
      sources.insert_range(step->operands());
    }
  return variables;
}

/// How often the header runs, if constants and places in the variable settle that it is seldom.
std::optional<unsigned> tripsOf(const Loop &loop, AllocaInst &variable) {
  BasicBlock *before = loop.getLoopPredecessor();
  BasicBlock *latch = loop.getLoopLatch();
  if (before == nullptr || latch == nullptr)
    return std::nullopt;
  Evaluator start;
  start.suppose(&variable, ConstantInt::get(Type::getInt64Ty(variable.getContext()), 0));
  Evaluator last = start;
  for (unsigned trips = 1; trips <= maxTrips + 1; ++trips) {
    Evaluator now = start;
    for (PHINode &phi : loop.getHeader()->phis())
      now.suppose(&phi, last(phi.getIncomingValueForBlock(trips == 1 ? before : latch)));
    for (const BasicBlock *block : {loop.getHeader(), latch})
      if (const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
          branch != nullptr && branch->isConditional())
        if (const Constant *taken = now(branch->getCondition());
            taken != nullptr && !loop.contains(branch->getSuccessor(taken->isOneValue() ? 0 : 1)))
          return trips;
    last = std::move(now);
  }
  return std::nullopt;
}

/// Finds the loops without which every access to a variable is at a constant place.
class Plan {
public:
  Plan(const LoopInfo &loops, AllocaInst &variable) : loops_(loops), variable_(variable) {}

  /// Empty if no loops would do, or they would grow too much.
  Loops make() {
    if (!hasOnlyCountedUses(variable_))
      return {};
    std::size_t total = 0;
    for (const Loop *loop : needed_)
      if (none_of(needed_,
                  [&](const Loop *other) { return other != loop && other->contains(loop); }))
        total += unrolledSize(*loop);
    return total <= maxGrowthForArray ? needed_ : Loops();
  }

private:
  bool hasOnlyCountedUses(Instruction &pointer) {
    return all_of(pointer.users(), [&](User *user) {
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(user))
        return all_of(drop_begin(user->operands()),
                      [&](Value *index) { return isCounted(index); }) &&
               hasOnlyCountedUses(*cast<Instruction>(user));
      if (auto *phi = dyn_cast<PHINode>(user))
        return !seen_.insert(phi).second || (needLoopOf(*phi) && hasOnlyCountedUses(*phi));
      return isa<ICmpInst, MemIntrinsic>(user) || getLoadStorePointerOperand(user) == &pointer;
    });
  }

  bool isCounted(Value *value) {
    if (isa<ConstantInt>(value) || !seen_.insert(value).second)
      return true;
    if (const auto *phi = dyn_cast<PHINode>(value)) {
      if (!needLoopOf(*phi))
        return false;
    } else if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(value)) {
      return false;
    }
    return all_of(cast<Instruction>(value)->operands(),
                  [&](Value *operand) { return isCounted(operand); });
  }

  bool needLoopOf(const PHINode &phi) {
    Loop *loop = loops_.getLoopFor(phi.getParent());
    if (!loops_.isLoopHeader(phi.getParent()) || !tripsOf(*loop, variable_) || hasAnnotation(*loop))
      return false;
    needed_.insert(loop);
    return true;
  }

  static bool hasAnnotation(const Loop &loop) {
    return any_of(loop.blocks(), [](const BasicBlock *block) {
      return any_of(*block, [](const Instruction &step) { return step.hasMetadata(ghostMark); });
    });
  }

  [[nodiscard]] std::size_t unrolledSize(const Loop &loop) const {
    std::size_t size = 0;
    for (const BasicBlock *block : loop.blocks())
      size += loops_.getLoopFor(block) == &loop ? block->size() : 0;
    for (const Loop *inner : loop)
      size += unrolledSize(*inner);
    const unsigned copies = is_contained(needed_, &loop) ? tripsOf(loop, variable_).value_or(1) : 1;
    return std::min(size * copies, maxGrowth);
  }

  const LoopInfo &loops_;
  AllocaInst &variable_;
  Loops needed_;
  SmallPtrSet<Value *, 32> seen_;
};

/// Runs a copy of the body before the loop. Values must leave the loop through phis.
void peel(const Loop &loop) {
  BasicBlock *header = loop.getHeader();
  BasicBlock *before = loop.getLoopPredecessor();
  ValueToValueMapTy copies;
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock *block : loop.blocks()) {
    blocks.push_back(CloneBasicBlock(block, copies));
    blocks.back()->insertInto(header->getParent(), header);
    copies[block] = blocks.back();
  }
  const auto copyOf = [&](Value *value) {
    Value *copy = copies.lookup(value);
    return copy ? copy : value;
  };
  for (BasicBlock *block : blocks)
    for (Instruction &instruction : *block) {
      for (Use &operand : instruction.operands())
        operand = copyOf(operand);
      if (auto *phi = dyn_cast<PHINode>(&instruction))
        for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i)
          phi->setIncomingBlock(i, cast<BasicBlock>(copyOf(phi->getIncomingBlock(i))));
    }
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (const auto &[from, to] : exits)
    for (PHINode &phi : to->phis())
      phi.addIncoming(copyOf(phi.getIncomingValueForBlock(from)), cast<BasicBlock>(copyOf(from)));

  auto *firstHeader = cast<BasicBlock>(copyOf(header));
  auto *firstLatch = cast<BasicBlock>(copyOf(loop.getLoopLatch()));
  for (const auto [first, later] : zip(firstHeader->phis(), header->phis())) {
    const int entry = later.getBasicBlockIndex(before);
    later.setIncomingValue(entry, first.removeIncomingValue(firstLatch, false));
    later.setIncomingBlock(entry, firstLatch);
  }
  before->getTerminator()->replaceSuccessorWith(header, firstHeader);
  firstLatch->getTerminator()->replaceSuccessorWith(firstHeader, header);
}

/// Unrolls one of the innermost loops that some variable needs. Says whether there was one.
bool unrollOne(Function &function) {
  const auto variables = variablesInAddresses(function);
  if (variables.empty())
    return false;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (AllocaInst *variable : variables) {
    const Loops needed = Plan(loops, *variable).make();
    if (needed.empty())
      continue;
    Loop &loop = **std::ranges::max_element(needed, {}, &Loop::getLoopDepth);
    const unsigned trips = tripsOf(loop, *variable).value_or(0);
    formLCSSARecursively(loop, dominators, &loops, nullptr);
    for (unsigned i = 0; i < trips; ++i)
      peel(loop);
    return true;
  }
  return false;
}

} // namespace

void unrollToPromote(Function &function) {
  constexpr unsigned maxLoops = 64;
  const std::size_t limit = function.getInstructionCount() + maxGrowth;
  for (unsigned i = 0;
       i < maxLoops && function.getInstructionCount() < limit && unrollOne(function); ++i)
    simplify(function);
}

} // namespace lockstep::frontend
