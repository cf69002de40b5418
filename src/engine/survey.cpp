#include "engine/survey.h"

#include "ir/lookup.h"
#include "verify/steering.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace lockstep::engine {
namespace {

using ir::Op;
using launch::Range;

constexpr std::uint64_t mostSteps = 50'000'000;
constexpr std::uint64_t mostGroups = 1U << 14U;

/// Ranges that grow together. Past a limit, those that touch no other are forgotten.
class RangeSet {
public:
  void add(Range range) {
    auto next = ends_.upper_bound(range.begin);
    if (next != ends_.begin() && std::prev(next)->second >= range.begin)
      --next;
    else if (ends_.size() < mostRanges)
      next = ends_.emplace_hint(next, range.begin, range.end);
    else
      return;
    std::uint64_t &end = next->second;
    end = std::max(end, range.end);
    for (++next; next != ends_.end() && next->first <= end; next = ends_.erase(next))
      end = std::max(end, next->second);
  }

  [[nodiscard]] std::vector<Range> list() const {
    std::vector<Range> ranges;
    ranges.reserve(ends_.size());
    for (const auto &[begin, end] : ends_)
      ranges.push_back({begin, end});
    return ranges;
  }

private:
  static constexpr std::size_t mostRanges = 1U << 16U;

  std::map<std::uint64_t, std::uint64_t> ends_;
};

/// The pointer through which an instruction reads, or none.
ir::ValueId readPointerOf(const ir::Instruction &instruction) {
  if (instruction.op == Op::Copy || instruction.op == Op::AsyncCopy ||
      instruction.op == Op::ThreadCopy)
    return instruction.operands[1];
  const bool reads =
      instruction.op == Op::Load || instruction.op == Op::Atomic || instruction.op == Op::ImageRead;
  return reads ? instruction.operands[0] : ir::none;
}

/// By object.
std::vector<launch::Use> usesInCode(const ir::Kernel &kernel, const simulate::Flow &flow,
                                    const std::vector<bool> &steering) {
  std::vector<launch::Use> uses(kernel.objects.size());
  for (const auto &[instruction, steers] : std::views::zip(kernel.instructions, steering)) {
    if (const ir::ValueId pointer = readPointerOf(instruction); pointer != ir::none)
      for (const ir::ObjectId object : flow.targets(pointer)) {
        uses[object].mayRead = true;
        uses[object].steers = uses[object].steers || steers;
      }
    if (simulate::writes(instruction.op))
      for (const ir::ObjectId object : flow.targets(instruction.operands[0]))
        uses[object].mayWrite = true;
  }
  return uses;
}

/// By value: whether it bears on an access or a claim being reached, or on what that is about.
std::vector<bool> steeringOf(const ir::Kernel &kernel, const verify::Steering &steering) {
  std::vector<ir::ValueId> sites;
  for (ir::ValueId id = 0; id < kernel.instructions.size(); ++id)
    if (const Op op = kernel[id].op;
        !ir::onlyGivesValue(op) && op != Op::Print && op != Op::Collective)
      sites.push_back(id);
  return steering.sliceFor(sites);
}

bool valueSteers(const ir::Kernel &kernel, const ir::Argument &argument,
                 const std::vector<bool> &steering) {
  for (const auto &[instruction, steers] : std::views::zip(kernel.instructions, steering))
    if (steers && instruction.op == Op::Parameter &&
        std::ranges::contains(argument.parts, kernel.parameters[instruction.immediate].name,
                              &ir::Argument::Part::name))
      return true;
  return false;
}

/// Atomics of one such kind leave the same value in any order.
bool commutes(const ir::Instruction &atomic) {
  const auto op = static_cast<ir::AtomicOp>(atomic.immediate);
  return atomic.op == Op::Atomic && op >= ir::AtomicOp::Add && op <= ir::AtomicOp::UMax;
}

bool isRepeatable(const ir::Kernel &kernel, const simulate::Flow &flow, bool hasChosenBlock) {
  std::map<ir::ObjectId, std::uint64_t> atomicKinds;
  for (ir::ValueId id = 0; id < kernel.instructions.size(); ++id) {
    const ir::Instruction &instruction = kernel[id];
    const bool isOfSubGroup =
        instruction.op == Op::SubGroupSize || instruction.op == Op::SubGroupBarrier ||
        (instruction.op == Op::Collective && instruction.scope == ir::Scope::Warp);
    if ((isOfSubGroup && !kernel.requiredSubGroup) ||
        (hasChosenBlock && simulate::waitAt(instruction) != simulate::Wait::None))
      return false;
    if (!simulate::isAtomic(instruction))
      continue;
    if (!commutes(instruction) || flow.isUsed(id))
      return false;
    for (const ir::ObjectId object : flow.targets(instruction.operands[0]))
      if (atomicKinds.try_emplace(object, instruction.immediate).first->second !=
          instruction.immediate)
        return false;
  }
  return !hasChosenBlock ||
         !std::ranges::contains(kernel.objects, ir::Space::Local, &ir::Object::space);
}

/// The first and the last, and then ever more of those in between.
std::vector<launch::Dim3> spreadGroups(const launch::Dim3 &grid) {
  const std::uint64_t count = grid[0] * grid[1] * grid[2];
  std::vector<std::uint64_t> order = {0};
  if (count > 1)
    order.push_back(count - 1);
  for (std::uint64_t step = std::bit_floor(count); step > 0; step /= 2)
    for (std::uint64_t index = step; index < count - 1 && order.size() < mostGroups;
         index += 2 * step)
      order.push_back(index);
  std::vector<launch::Dim3> groups;
  groups.reserve(order.size());
  for (const std::uint64_t index : order)
    groups.push_back({index % grid[0], index / grid[0] % grid[1], index / grid[0] / grid[1]});
  return groups;
}

void addAccesses(const ir::Kernel &kernel, BoundJob &bound, std::vector<launch::Use> &uses) {
  std::vector<std::array<RangeSet, 2>> seen(uses.size());
  simulate::RunOptions &options = bound.options;
  options.checks.kinds.clear();
  options.groups = spreadGroups(bound.launch.grid);
  options.maxSteps = mostSteps;
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  options.device->onAccess = [&](ir::ObjectId object, Range range, bool writes) {
    seen[object][writes ? 1 : 0].add(range);
  };
  simulate::Simulator(kernel).run(bound.launch, options);
  for (auto [use, ranges] : std::views::zip(uses, seen)) {
    use.reads = ranges[0].list();
    use.writes = ranges[1].list();
  }
}

} // namespace

device::Results survey(const ir::Kernel &kernel, const launch::Job &job, BoundJob &bound) {
  const verify::Steering analysis(kernel);
  const std::vector<bool> steering = steeringOf(kernel, analysis);
  std::vector<launch::Use> uses = usesInCode(kernel, analysis.flow(), steering);
  if (job.simulation.survey == launch::Survey::Accesses)
    addAccesses(kernel, bound, uses);

  device::Results results = {
      .isRepeatable = isRepeatable(kernel, analysis.flow(), !job.local && !kernel.requiredBlock)};
  for (const ir::Argument &argument : kernel.arguments) {
    const std::optional<ir::ObjectId> object = objectOf(kernel, argument);
    launch::Use &use = results.uses.emplace_back(object ? uses[*object] : launch::Use());
    use.steers = use.steers || valueSteers(kernel, argument, steering);
  }
  for (const auto &[object, use] : std::views::zip(kernel.objects, uses))
    if (object.origin == ir::Object::Origin::Variable && object.space == ir::Space::Global) {
      results.variables.mayRead = results.variables.mayRead || use.mayRead;
      results.variables.steers = results.variables.steers || use.steers;
    }
  results.isRepeatable = results.isRepeatable && !results.variables.mayRead;
  return results;
}

} // namespace lockstep::engine
