#include "ir/slice.h"

#include <algorithm>
#include <functional>

namespace lockstep::ir {
namespace {

bool leavesLoop(const Kernel &kernel, const Block &block) {
  return block.loop != none && std::ranges::any_of(block.successors, [&](BlockId successor) {
           return successor >= kernel.loops[block.loop].end;
         });
}

std::vector<ValueId> loopBounds(const Kernel &kernel) {
  std::vector<ValueId> conditions;
  for (const Block &block : kernel.blocks)
    if (block.condition != none && leavesLoop(kernel, block))
      conditions.push_back(block.condition);
  return conditions;
}

std::vector<ValueId> addressesAndLoopBounds(const Kernel &kernel, bool ghostsToo) {
  std::vector<ValueId> roots = loopBounds(kernel);
  for (const Instruction &instruction : kernel.instructions) {
    if (instruction.ghost && !ghostsToo)
      continue;
    const std::vector<ValueId> &operands = instruction.operands;
    switch (instruction.op) {
    case Op::Load:
    case Op::Store:
    case Op::Atomic:
    case Op::PhaseBarrier:
    case Op::CheckIndex: roots.push_back(operands[0]); break;
    case Op::Set: roots.insert(roots.end(), {operands[0], operands[2]}); break;
    case Op::ThreadCopy: roots.insert(roots.end(), {operands[0], operands[1]}); break;
    case Op::ImageRead: roots.insert(roots.end(), operands.begin() + 2, operands.end()); break;
    case Op::ImageWrite:
      roots.insert(roots.end(), operands.begin() + 1, operands.begin() + 4);
      break;
    case Op::Copy:
    case Op::AsyncCopy: roots.insert(roots.end(), operands.begin(), operands.end()); break;
    default: break;
    }
  }

  return roots;
}

std::vector<bool> sliceFrom(const Kernel &kernel, std::vector<ValueId> pending,
                            const std::function<bool(const Instruction &)> &stopsAt = nullptr) {
  std::vector<bool> inSlice(kernel.instructions.size());
  while (!pending.empty()) {
    const ValueId value = pending.back();
    pending.pop_back();
    if (inSlice[value])
      continue;
    inSlice[value] = true;
    const Instruction &instruction = kernel[value];
    if (instruction.op != Op::Atomic && !(stopsAt && stopsAt(instruction)))
      pending.insert(pending.end(), instruction.operands.begin(), instruction.operands.end());
  }
  return inSlice;
}

std::vector<bool> feedsFirstOperand(const Kernel &kernel, Op op) {
  std::vector<ValueId> roots;
  for (const Instruction &instruction : kernel.instructions)
    if (instruction.op == op)
      roots.push_back(instruction.operands[0]);
  return sliceFrom(kernel, std::move(roots));
}

} // namespace

std::vector<bool> feedsAddressOrLoopBound(const Kernel &kernel) {
  return sliceFrom(kernel, addressesAndLoopBounds(kernel, false));
}

std::vector<bool> feedsLoopBound(const Kernel &kernel) {
  return sliceFrom(kernel, loopBounds(kernel));
}

std::vector<bool> isIndex(const Kernel &kernel) {
  return sliceFrom(kernel, addressesAndLoopBounds(kernel, true), [&](const Instruction &user) {
    const bool discards = user.op == Op::And || user.op == Op::URem || user.op == Op::SRem ||
                          user.op == Op::LShr || user.op == Op::AShr;
    return user.op == Op::Xor || (discards && kernel[user.operands[1]].op == Op::Constant);
  });
}

std::vector<bool> feedsAnyDecision(const Kernel &kernel) {
  std::vector<ValueId> roots = addressesAndLoopBounds(kernel, true);
  for (const Block &block : kernel.blocks)
    if (block.condition != none)
      roots.push_back(block.condition);
  for (const Instruction &instruction : kernel.instructions)
    if (std::ranges::contains(
            std::array{Op::Assert, Op::Invariant, Op::Warp, Op::NamedBarrier, Op::AwaitCopies},
            instruction.op))
      roots.push_back(instruction.operands[0]);
    else if (instruction.op == Op::ThreadCopy)
      roots.push_back(instruction.operands[3]);
    else if (instruction.op == Op::PhaseBarrier)
      roots.append_range(instruction.operands);

  return sliceFrom(kernel, std::move(roots));
}

std::vector<bool> feedsAssertion(const Kernel &kernel) {
  return feedsFirstOperand(kernel, Op::Assert);
}

std::vector<bool> feedsWarpMask(const Kernel &kernel) {
  return feedsFirstOperand(kernel, Op::Warp);
}

} // namespace lockstep::ir
