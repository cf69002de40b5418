#include "frontend/translate/translate.h"

#include "frontend/translate/value_translator.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::ValueId;
namespace {

/// Reverse post-order, with a branch's first successor before its second, as in the source.
std::vector<const BasicBlock *> topologicalOrder(const Function &function) {
  std::vector<const BasicBlock *> order;
  const BasicBlock *entry = &function.getEntryBlock();
  DenseSet<const BasicBlock *> seen{entry};
  std::vector<std::pair<const BasicBlock *, unsigned>> stack{{entry, succ_size(entry)}};
  while (!stack.empty()) {
    auto &[block, left] = stack.back();
    if (left == 0) {
      order.push_back(block);
      stack.pop_back();
    } else if (const BasicBlock *next = block->getTerminator()->getSuccessor(--left);
               seen.insert(next).second) {
      stack.emplace_back(next, succ_size(next));
    }
  }
  std::ranges::reverse(order);
  return order;
}

/// What must stay though nothing uses it: effects, and arithmetic that may be undefined.
bool isObservable(const ir::Instruction &instruction) {
  using enum ir::Op;
  if (instruction.op == ImageRead)
    return !instruction.pure;
  return (!ir::onlyGivesValue(instruction.op) && !instruction.ghost) || instruction.noSignedWrap ||
         (instruction.op >= UDiv && instruction.op <= SRem);
}

class FunctionTranslator {
public:
  FunctionTranslator(Function &function, Declarations &declarations)
      : declarations_(declarations), kernel_(declarations.kernel()), dominators_(function),
        loops_(dominators_), values_(declarations, function.getDataLayout()) {
    for (const BasicBlock *block : topologicalOrder(function)) {
      const Loop *loop = loops_.getLoopFor(block);
      if (loops_.isLoopHeader(block))
        members_[loop->getParentLoop()].push_back(block);
      members_[loop].push_back(block);
    }
  }

  void run() {
    layOut(nullptr, ir::none);
    code_.resize(order_.size());
    for (const auto [id, block] : enumerate(order_))
      translateBlock(id, *block);
    for (const auto [id, block] : enumerate(order_))
      completePhis(kernel_.blocks[id], *block);
    code_.front().insert(code_.front().begin(), values_.constants().begin(),
                         values_.constants().end());
    number(findLive());
  }

private:
  /// Places each inner loop whole where its header stands.
  void layOut(const Loop *loop, ir::LoopId id) {
    for (const BasicBlock *block : members_.at(loop)) {
      const Loop *inner = loops_.getLoopFor(block);
      if (inner == loop) {
        ids_[block] = order_.size();
        order_.push_back(block);
        kernel_.blocks.push_back({.loop = id});
        continue;
      }
      const ir::LoopId innerId = kernel_.loops.size();
      kernel_.loops.push_back({.header = static_cast<ir::BlockId>(order_.size()), .parent = id});
      layOut(inner, innerId);
      kernel_.loops[innerId].latch = ids_.at(inner->getLoopLatch());
      kernel_.loops[innerId].end = order_.size();
    }
  }

  void translateBlock(ir::BlockId id, const BasicBlock &source) {
    for (const Instruction &instruction : source)
      if (!instruction.isTerminator())
        values_.translate(instruction, code_[id]);
    ir::Block &block = kernel_.blocks[id];
    block.branchLocation = declarations_.locationOf(source.getTerminator()->getDebugLoc());
    for (const BasicBlock *successor : successors(&source)) {
      block.successors.push_back(ids_.at(successor));
      kernel_.blocks[ids_.at(successor)].predecessors.push_back(id);
    }
    if (block.successors.size() == 2)
      block.condition =
          values_.lanesOf(cast<BranchInst>(source.getTerminator())->getCondition()).front();
  }

  void completePhis(const ir::Block &block, const BasicBlock &source) {
    for (const PHINode &phi : source.phis())
      for (const ir::BlockId from : block.predecessors)
        for (const auto [lane, value] :
             zip(values_.lanesOf(&phi),
                 values_.lanesOf(phi.getIncomingValueForBlock(order_[from]))))
          values_.made()[lane].operands.push_back(value);
  }

  std::vector<bool> findLive() {
    const std::vector<ir::Instruction> &made = values_.made();
    std::vector<ValueId> work;
    for (const auto [id, instruction] : enumerate(made))
      if (isObservable(instruction))
        work.push_back(id);
    for (const ir::Block &block : kernel_.blocks)
      if (block.condition != ir::none)
        work.push_back(block.condition);
    std::vector<bool> live(made.size());
    while (!work.empty()) {
      const ValueId value = work.back();
      work.pop_back();
      if (!live[value]) {
        live[value] = true;
        append_range(work, made[value].operands);
      }
    }
    return live;
  }

  void number(const std::vector<bool> &live) {
    std::vector<ValueId> numbers(live.size(), ir::none);
    for (const auto [block, code] : zip(kernel_.blocks, code_)) {
      block.begin = kernel_.instructions.size();
      for (const ValueId value : code)
        if (live[value]) {
          numbers[value] = kernel_.instructions.size();
          kernel_.instructions.push_back(std::move(values_.made()[value]));
        }
      block.end = kernel_.instructions.size();
      if (block.condition != ir::none)
        block.condition = numbers[block.condition];
    }
    for (ir::Instruction &instruction : kernel_.instructions)
      for (ValueId &operand : instruction.operands)
        operand = numbers[operand];
  }

  Declarations &declarations_;
  ir::Kernel &kernel_;
  DominatorTree dominators_;
  LoopInfo loops_;
  ValueTranslator values_;
  /// Of each loop, and of the function under null: its own blocks and its inner loops' headers.
  DenseMap<const Loop *, std::vector<const BasicBlock *>> members_;
  std::vector<const BasicBlock *> order_;
  DenseMap<const BasicBlock *, ir::BlockId> ids_;
  std::vector<std::vector<ValueId>> code_;
};

} // namespace

void translate(Function &function, Declarations &declarations) {
  FunctionTranslator(function, declarations).run();
}

} // namespace lockstep::frontend
