#include "simulate/register_allocation.h"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <tuple>

namespace lockstep::simulate {
namespace {

/// The points from a value's first write to its last read, both included.
struct Lifetime {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  ir::BlockId block = 0;
};

std::uint64_t pointOf(ir::ValueId value) { return 2 * std::uint64_t{value} + 1; }
std::uint64_t endOf(const ir::Block &block) { return 2 * std::uint64_t{block.end}; }

std::vector<Lifetime> findLifetimes(const ir::Kernel &kernel) {
  std::vector<Lifetime> lifetimes(kernel.instructions.size());
  for (ir::BlockId id = 0; id < kernel.blocks.size(); ++id)
    for (ir::ValueId value = kernel.blocks[id].begin; value < kernel.blocks[id].end; ++value)
      lifetimes[value] = {pointOf(value), pointOf(value), id};

  const auto use = [&](ir::ValueId value, const ir::Block &block, std::uint64_t point) {
    Lifetime &lifetime = lifetimes[value];
    // A value from outside a loop is needed again in each iteration.
    for (ir::LoopId loop = block.loop;
         loop != ir::none && lifetime.block < kernel.loops[loop].header;
         loop = kernel.loops[loop].parent)
      point = endOf(kernel.blocks[kernel.loops[loop].end - 1]);
    lifetime.last = std::max(lifetime.last, point);
  };
  for (const ir::Block &block : kernel.blocks) {
    if (block.condition != ir::none)
      use(block.condition, block, endOf(block));
    for (ir::ValueId value = block.begin; value < block.end; ++value) {
      const ir::Instruction &instruction = kernel[value];
      for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
        if (instruction.op != ir::Op::Phi) {
          use(instruction.operands[i], block, pointOf(value));
          continue;
        }
        const ir::Block &from = kernel.blocks[block.predecessors[i]];
        use(instruction.operands[i], from, endOf(from));
        lifetimes[value].first = std::min(lifetimes[value].first, endOf(from));
        lifetimes[value].last = std::max(lifetimes[value].last, endOf(from));
      }
    }
  }
  return lifetimes;
}

} // namespace

Allocation allocateRegisters(const ir::Kernel &kernel) {
  Allocation allocation;
  allocation.registerOf.resize(kernel.instructions.size(), zeroRegister);
  std::map<std::tuple<ir::Op, ir::Type, std::uint64_t>, Register> presets;
  std::vector<ir::ValueId> computed;
  for (ir::ValueId value = 0; value < kernel.instructions.size(); ++value) {
    const ir::Instruction &instruction = kernel[value];
    if (isPreset(instruction.op)) {
      const std::uint64_t key = instruction.op == ir::Op::Undefined ? value : instruction.immediate;
      const auto [entry, isNew] =
          presets.try_emplace({instruction.op, instruction.type, key}, allocation.count);
      allocation.registerOf[value] = entry->second;
      if (isNew) {
        allocation.presets.push_back(value);
        ++allocation.count;
      }
    } else if (instruction.type != ir::Type::Void) {
      computed.push_back(value);
    }
  }

  const std::vector<Lifetime> lifetimes = findLifetimes(kernel);
  std::ranges::stable_sort(computed, {}, [&](ir::ValueId value) { return lifetimes[value].first; });
  using Lease = std::pair<std::uint64_t, Register>;
  std::priority_queue<Lease, std::vector<Lease>, std::greater<>> leases;
  std::vector<Register> unused;
  for (const ir::ValueId value : computed) {
    for (; !leases.empty() && leases.top().first < lifetimes[value].first; leases.pop())
      unused.push_back(leases.top().second);
    if (unused.empty())
      unused.push_back(allocation.count++);
    allocation.registerOf[value] = unused.back();
    leases.emplace(lifetimes[value].last, unused.back());
    unused.pop_back();
  }
  return allocation;
}

} // namespace lockstep::simulate
