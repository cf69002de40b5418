#include "prove/model/walk.h"

#include "ir/slice.h"
#include "simulate/flow.h"

namespace lockstep::prove {
namespace {

std::vector<bool> signedUses(const ir::Kernel &kernel) {
  using enum ir::Op;
  std::vector<bool> used(kernel.instructions.size());
  for (const ir::Instruction &user : kernel.instructions) {
    const ir::Op op = user.op;
    if (user.noSignedWrap || op == SExt || op == SLt || op == SLe || op == SDiv || op == SRem ||
        op == AShr || op == SMin || op == SMax || op == AwaitCopies)
      for (const ir::ValueId operand : user.operands)
        used[operand] = true;
  }
  // A variable of an outer loop may be used only by way of an inner one.
  for (std::size_t id = used.size(); id-- > 0;)
    if (used[id] && kernel.instructions[id].op == Phi)
      for (const ir::ValueId operand : kernel.instructions[id].operands)
        used[operand] = used[operand] || kernel[operand].op == Phi;
  return used;
}

/// The front end compiles each precondition from an option or a project file as such a function.
constexpr std::string_view optionFunction = "__lockstep_option_";

std::vector<bool> exactValues(const ir::Kernel &kernel) {
  using enum ir::Op;
  std::vector<bool> exact(kernel.instructions.size());
  for (ir::ValueId id = 0; id < exact.size(); ++id) {
    const ir::Instruction &made = kernel[id];
    const bool isExactOperation =
        made.location != ir::none &&
        kernel.locations[made.location].function.contains(optionFunction) &&
        ((made.op >= Add && made.op <= SRem) || (made.op >= Eq && made.op <= SLe) ||
         made.op == ZExt || made.op == SExt);
    if (made.op == Constant)
      exact[id] = made.immediate >> (ir::bitsOf(made.type) - 1) == 0;
    else if (made.op == Parameter || made.op == LocalSize || made.op == GroupCount ||
             made.op == SubGroupSize)
      exact[id] = ir::bitsOf(made.type) >= 32;
    else
      exact[id] = isExactOperation && std::ranges::all_of(made.operands, [&](ir::ValueId operand) {
                    return exact[operand];
                  });
  }
  return exact;
}

std::vector<ir::BlockId> immediateDominators(const ir::Kernel &kernel) {
  std::vector<ir::BlockId> dominator(kernel.blocks.size(), ir::none);
  for (ir::BlockId block = 1; block < kernel.blocks.size(); ++block)
    for (ir::BlockId from : kernel.blocks[block].predecessors) {
      if (from >= block)
        continue;
      ir::BlockId common = dominator[block] == ir::none ? from : dominator[block];
      while (common != from) {
        ir::BlockId &later = common > from ? common : from;
        later = dominator[later];
      }
      dominator[block] = common;
    }
  return dominator;
}

/// Whether a thread at `from` comes to `to` in this iteration, unless it loops for ever on the way.
bool alwaysLeadsTo(const ir::Kernel &kernel, ir::BlockId from, ir::BlockId to) {
  std::vector<bool> reached(to - from);
  reached[0] = true;
  for (ir::BlockId block = from; block < to; ++block) {
    if (!reached[block - from])
      continue;
    if (kernel.blocks[block].successors.empty())
      return false;
    for (const ir::BlockId next : kernel.blocks[block].successors) {
      if (next > to)
        return false;
      if (next > block && next < to)
        reached[next - from] = true;
    }
  }
  return true;
}

std::vector<ir::BlockId> blocksReachedTogether(const ir::Kernel &kernel) {
  const std::vector<ir::BlockId> dominator = immediateDominators(kernel);
  std::vector<ir::BlockId> together(kernel.blocks.size(), ir::none);
  for (ir::BlockId block = 1; block < kernel.blocks.size(); ++block) {
    ir::BlockId above = dominator[block];
    const auto insideFinishedLoop = [&] {
      const ir::LoopId loop = kernel.blocks[above].loop;
      return loop != ir::none && block >= kernel.loops[loop].end;
    };
    while (insideFinishedLoop())
      above = dominator[above];
    if (kernel.blocks[above].loop == kernel.blocks[block].loop &&
        alwaysLeadsTo(kernel, above, block))
      together[block] = above;
  }
  return together;
}

} // namespace

KernelFacts::KernelFacts(const ir::Kernel &kernel)
    : feedsAddress(ir::feedsAddressOrLoopBound(kernel)), feedsLoopBound(ir::feedsLoopBound(kernel)),
      isIndex(ir::isIndex(kernel)), feedsDecision(ir::feedsAnyDecision(kernel)),
      feedsAssertion(ir::feedsAssertion(kernel)), feedsMask(ir::feedsWarpMask(kernel)),
      usedAsSigned(signedUses(kernel)), isExact(exactValues(kernel)),
      atomics(static_cast<std::size_t>(
          std::ranges::count(kernel.instructions, ir::Op::Atomic, &ir::Instruction::op))),
      hasClaims(kernel.uses(ir::Op::Assert) || kernel.uses(ir::Op::Invariant)),
      handsOff(simulate::handsOff(kernel)), reachedWith(blocksReachedTogether(kernel)) {}

} // namespace lockstep::prove
