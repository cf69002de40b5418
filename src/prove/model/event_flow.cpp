#include "prove/model/event_flow.h"

#include <algorithm>
#include <set>

namespace lockstep::prove {
namespace {

constexpr std::size_t mostStates = 1024;

/// The values that hold the event of one execution of the copy.
using Holders = std::set<ir::ValueId>;

Holders afterEdge(const ir::Kernel &kernel, ir::BlockId from, ir::BlockId to,
                  const Holders &before) {
  const ir::Block &block = kernel.blocks[to];
  const auto edge = std::ranges::find(block.predecessors, from) - block.predecessors.begin();
  Holders after = before;
  for (ir::ValueId id = block.begin; id < block.end && kernel[id].op == ir::Op::Phi; ++id)
    if (before.contains(kernel[id].operands[edge]))
      after.insert(id);
    else
      after.erase(id);
  return after;
}

} // namespace

bool completesEvery(const ir::Kernel &kernel, ir::ValueId wait, ir::ValueId copy) {
  struct State {
    ir::BlockId block;
    ir::ValueId next;
    Holders holders;
  };
  std::vector<State> work = {{kernel.blockOf(copy), copy + 1, {copy}}};
  std::set<std::pair<ir::BlockId, Holders>> seen;
  while (!work.empty()) {
    auto [block, next, holders] = std::move(work.back());
    work.pop_back();
    const ir::ValueId end = kernel.blocks[block].end;
    for (; next < end; ++next) {
      const ir::Instruction &step = kernel[next];
      if (step.op == ir::Op::AsyncWait && holders.contains(step.operands[0]))
        break;
      if (next == wait)
        return false;
      // No event is zero, so a copy that is given one gives it back.
      if (step.op == ir::Op::AsyncCopy && holders.contains(step.operands.back()))
        holders.insert(next);
      else if (step.op == ir::Op::AsyncCopy)
        holders.erase(next);
    }
    if (next < end)
      continue;
    for (const ir::BlockId successor : kernel.blocks[block].successors)
      if (const auto [state, isNew] =
              seen.emplace(successor, afterEdge(kernel, block, successor, holders));
          isNew)
        work.push_back({successor, kernel.blocks[successor].begin, state->second});
    if (seen.size() > mostStates)
      return false;
  }
  return true;
}

} // namespace lockstep::prove
