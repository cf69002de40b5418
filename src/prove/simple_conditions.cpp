#include "prove/simple_conditions.h"

#include "ir/slice.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace lockstep::prove {
namespace {

constexpr Int largestBlock = 1024;
constexpr std::size_t mostSizesRelated = 6;

/// The lengths of fixed arrays and the constants in addresses: tile and block sizes are among them.
std::set<Int, std::greater<>> sizesInSource(const ir::Kernel &kernel,
                                            const std::vector<bool> &inAddress) {
  std::set<Int, std::greater<>> sizes;
  for (ir::ValueId id = 0; const ir::Instruction &instruction : kernel.instructions) {
    const bool isSize = instruction.op == ir::Op::CheckIndex ||
                        (instruction.op == ir::Op::Constant && inAddress[id]);
    if (isSize && instruction.immediate >= 2 && instruction.immediate <= largestBlock)
      sizes.insert(instruction.immediate);
    ++id;
  }
  return sizes;
}

/// An author who tests against a size does not take it to cover every thread.
TermSet argumentsCompared(const ir::Kernel &kernel, const LaunchSpace &space) {
  TermSet compared;
  for (const ir::Instruction &test : kernel.instructions) {
    if (test.op < ir::Op::ULt || test.op > ir::Op::SLe)
      continue;
    for (ir::ValueId side : test.operands) {
      while (kernel[side].op == ir::Op::SExt || kernel[side].op == ir::Op::ZExt)
        side = kernel[side].operands[0];
      if (kernel[side].op == ir::Op::Parameter)
        compared.insert(space.parameters[kernel[side].immediate]);
    }
  }
  return compared;
}

/// Libraries read every dimension of a block, even for a kernel that is meant to have one.
bool onlyLibrariesReadRows(const ir::Kernel &kernel) {
  bool read = false;
  for (const ir::Instruction &user : kernel.instructions)
    for (const ir::ValueId operand : user.operands) {
      if (kernel[operand].op != ir::Op::LocalId || kernel[operand].immediate == 0)
        continue;
      if (user.location == ir::none || !kernel.locations[user.location].inSystemHeader)
        return false;
      read = true;
    }
  return read;
}

void addBlockConditions(const LaunchSpace &space, const std::set<Int, std::greater<>> &sizes,
                        std::vector<Term> &conditions) {
  conditions.push_back(zero(remainder(space.block[0], ir::warpWidth)));
  // A larger block says more for a kernel than a smaller one that happens to be safe.
  const auto addForSize = [&](Int size) {
    for (const Term block : space.block)
      conditions.push_back(block <= size);
    conditions.push_back(equal(space.block[0], size) && equal(space.block[1], size));
    for (const Term block : space.block)
      conditions.push_back(equal(block, size));
  };
  std::set<Int, std::greater<>> likely = sizes;
  likely.insert({512, 256, 128, 64, 32});
  std::ranges::for_each(likely, addForSize);
}

void addArgumentConditions(const LaunchSpace &space, const std::vector<Term> &arguments,
                           const TermSet &guarding, const std::set<Int, std::greater<>> &sizes,
                           std::vector<Term> &conditions) {
  for (const Term argument : arguments) {
    conditions.push_back(argument >= 0);
    conditions.push_back(argument >= 1);
    for (const Term other : arguments)
      conditions.push_back(argument >= other);
    for (unsigned d = 0; d < 2; ++d)
      for (const Term threads : {space.block[d], space.block[d] * space.grid[d]})
        if (!threads.is(1) && !guarding.contains(argument))
          conditions.push_back(argument >= threads);
    for (const Int size : sizes)
      conditions.push_back(argument <= size);
    for (const Int size : sizes | std::views::reverse)
      conditions.push_back(zero(remainder(argument, size)));
  }
}

} // namespace

std::vector<Term> simpleConditions(const ir::Kernel &kernel, const LaunchSpace &space) {
  const std::vector<bool> inDecision = ir::feedsAnyDecision(kernel);
  const auto sizes = sizesInSource(kernel, inDecision);
  std::vector<Term> arguments;
  for (ir::ValueId id = 0; const ir::Instruction &instruction : kernel.instructions) {
    if (instruction.op == ir::Op::Parameter && inDecision[id] &&
        arguments.size() < mostSizesRelated)
      if (const Term argument = space.parameters[instruction.immediate];
          argument->has(trait::open) && !std::ranges::contains(arguments, argument))
        arguments.push_back(argument);
    ++id;
  }
  std::vector<Term> conditions;
  addBlockConditions(space, sizes, conditions);
  if (onlyLibrariesReadRows(kernel)) {
    const Term flat = equal(space.block[1], 1) && equal(space.block[2], 1);
    std::erase_if(conditions, [&](Term condition) {
      return mentions(condition, space.block[1]) || mentions(condition, space.block[2]);
    });
    for (Term &condition : conditions)
      condition = flat && condition;
    conditions.insert(conditions.begin(), flat);
  }
  addArgumentConditions(space, arguments, argumentsCompared(kernel, space), sizes, conditions);
  std::erase_if(conditions,
                [](Term condition) { return condition.isTrue() || condition.isFalse(); });
  return conditions;
}

} // namespace lockstep::prove
