#include "verify/steering.h"

#include <algorithm>
#include <map>
#include <utility>

namespace lockstep::verify {
namespace {

using ir::Op;

bool isCopy(Op op) { return op == Op::Copy || op == Op::AsyncCopy || op == Op::ThreadCopy; }

/// The pointer through which an instruction reads, or none.
ir::ValueId sourceOf(const ir::Instruction &instruction) {
  if (isCopy(instruction.op))
    return instruction.operands[1];
  return instruction.op == Op::Load || instruction.op == Op::Atomic ? instruction.operands[0]
                                                                    : ir::none;
}

ir::ValueId withoutCasts(const ir::Kernel &kernel, ir::ValueId value) {
  while (kernel[value].op == Op::Trunc || kernel[value].op == Op::ZExt ||
         kernel[value].op == Op::SExt)
    value = kernel[value].operands[0];
  return value;
}

} // namespace

Steering::Steering(const ir::Kernel &analysed)
    : kernel_(analysed), flow_(analysed), controllers_(analysed.blocks.size()),
      writers_(analysed.objects.size()), signals_(analysed.objects.size()),
      counters_(analysed.objects.size(), ir::none), boundsInnerLoop_(analysed.instructions.size()) {
  findControllers();
  std::vector<ir::ValueId> indices;
  for (ir::ValueId id = 0; id < kernel_.instructions.size(); ++id) {
    const ir::Instruction &instruction = kernel_[id];
    if (simulate::writes(instruction.op))
      for (const ir::ObjectId object : flow_.targets(instruction.operands[0]))
        writers_[object].push_back(id);
    if (instruction.op == Op::PointerAdd)
      indices.push_back(instruction.operands[1]);
  }
  feedsAddress_ = slice(std::move(indices), Through::Memory);

  std::vector<ir::ValueId> conditions;
  std::vector<ir::ValueId> loopConditions;
  for (const ir::Block &block : kernel_.blocks) {
    if (block.condition == ir::none)
      continue;
    conditions.push_back(block.condition);
    if (block.loop != ir::none &&
        std::ranges::max(block.successors) >= kernel_.loops[block.loop].end)
      loopConditions.push_back(block.condition);
  }
  boundsInnerLoop_ = slice(std::move(loopConditions), Through::Operands);
  const std::vector<bool> decisive = slice(std::move(conditions), Through::Memory);
  for (ir::ValueId id = 0; id < decisive.size(); ++id)
    if (decisive[id] && simulate::isAtomic(kernel_[id]) && flow_.isUsed(id))
      for (const ir::ObjectId object : flow_.targets(kernel_[id].operands[0])) {
        signals_[object] = true;
        if (kernel_.objects[object].space == ir::Space::Global && countsArrivals(id))
          counters_[object] = id;
      }
}

bool Steering::countsArrivals(ir::ValueId atomic) const {
  const auto op = static_cast<ir::AtomicOp>(kernel_[atomic].immediate);
  if (!simulate::drawsTicket(kernel_, kernel_[atomic]) || feedsAddress_[atomic] ||
      (op != ir::AtomicOp::Add && op != ir::AtomicOp::IncrementWrap))
    return false;
  std::vector<ir::ValueId> parts;
  for (ir::ValueId at = kernel_[atomic].operands[0]; kernel_[at].op == Op::PointerAdd;
       at = kernel_[at].operands[0])
    parts.push_back(kernel_[at].operands[1]);
  const std::vector<bool> place = slice(std::move(parts), Through::Operands);
  for (ir::ValueId id = 0; id < atomic; ++id)
    if (const Op part = kernel_[id].op; place[id] && (part == Op::LocalId || part == Op::Load))
      return false;
  return true;
}

void Steering::findControllers() {
  const auto count = static_cast<ir::BlockId>(kernel_.blocks.size());
  for (ir::BlockId branch = 0; branch < count; ++branch) {
    const ir::Block &block = kernel_.blocks[branch];
    if (block.condition == ir::none)
      continue;
    const ir::BlockId join = std::min(flow_.influenceOf(branch).join, count);
    ir::BlockId first = branch + 1;
    for (ir::LoopId loop = block.loop; loop != ir::none && join >= kernel_.loops[loop].end;
         loop = kernel_.loops[loop].parent)
      first = kernel_.loops[loop].header;
    for (ir::BlockId between = first; between < join; ++between)
      controllers_[between].push_back(block.condition);
  }
}

std::vector<bool> Steering::slice(std::vector<ir::ValueId> pending, Through depth) const {
  std::vector<bool> inSlice(kernel_.instructions.size());
  std::vector<bool> seenObjects(kernel_.objects.size());
  std::vector<bool> seenBlocks(kernel_.blocks.size());
  const auto addControllers = [&](ir::BlockId block) {
    if (!seenBlocks[block])
      pending.append_range(controllers_[block]);
    seenBlocks[block] = true;
  };
  while (!pending.empty()) {
    const ir::ValueId value = pending.back();
    pending.pop_back();
    if (value == ir::none || inSlice[value])
      continue;
    inSlice[value] = true;
    const ir::Instruction &instruction = kernel_[value];
    const ir::ValueId source = sourceOf(instruction);
    for (const ir::ValueId operand : instruction.operands)
      if (depth == Through::Branches || kernel_[operand].type != ir::Type::Pointer)
        pending.push_back(operand);
    if (depth >= Through::Memory && source != ir::none)
      for (const ir::ObjectId object : flow_.targets(source)) {
        if (!seenObjects[object])
          pending.append_range(writers_[object]);
        seenObjects[object] = true;
      }
    if (depth < Through::Branches)
      continue;
    const ir::BlockId block = kernel_.blockOf(value);
    addControllers(block);
    if (instruction.op == Op::Phi)
      for (const ir::BlockId from : kernel_.blocks[block].predecessors) {
        addControllers(from);
        pending.push_back(kernel_.blocks[from].condition);
      }
  }
  return inSlice;
}

std::vector<bool> Steering::sliceFor(std::span<const ir::ValueId> sites) const {
  std::vector<ir::ValueId> roots;
  const auto add = [&](ir::ValueId site, bool withOperands) {
    roots.append_range(controllers_[kernel_.blockOf(site)]);
    const ir::Instruction &instruction = kernel_[site];
    if (!withOperands || instruction.operands.empty())
      return;
    if (instruction.op == Op::Store || instruction.op == Op::Atomic || instruction.op == Op::Warp)
      roots.push_back(instruction.operands[0]);
    else if (instruction.op == Op::ImageWrite)
      roots.append_range(std::span(instruction.operands).first(4));
    else
      roots.append_range(instruction.operands);
  };
  for (const ir::ValueId site : sites)
    if (site != ir::none)
      add(site, true);
  for (ir::ValueId id = 0; id < kernel_.instructions.size(); ++id) {
    const Op op = kernel_[id].op;
    if (op == Op::Assume || op == Op::Require)
      add(id, true);
    else if (simulate::waitAt(kernel_[id]) != simulate::Wait::None)
      add(id, false);
  }
  return slice(std::move(roots), Through::Branches);
}

std::vector<Lever> Steering::leversIn(const std::vector<bool> &slice) const {
  std::map<ir::ObjectId, std::vector<ir::ValueId>> reads;
  for (ir::ValueId id = 0; id < slice.size(); ++id)
    if (const ir::ValueId source = sourceOf(kernel_[id]); slice[id] && source != ir::none)
      for (const ir::ObjectId object : flow_.targets(source))
        if (kernel_.objects[object].isSetByHost())
          reads[object].push_back(id);
  std::vector<Lever> levers;
  for (auto &[object, sites] : reads) {
    Lever &lever = levers.emplace_back(Lever{.object = object, .reads = std::move(sites)});
    lever.role = roleOf(lever);
    findLandmarks(lever);
  }
  return levers;
}

Lever::Role Steering::roleOf(const Lever &lever) const {
  for (const ir::Instruction &instruction : kernel_.instructions)
    if (instruction.op == Op::Entries &&
        std::ranges::contains(flow_.targets(instruction.operands[0]), lever.object))
      return static_cast<ir::EntryProperty>(instruction.immediate) == ir::EntryProperty::Ascending
                 ? Lever::Role::Offsets
                 : Lever::Role::DistinctIndices;
  if (std::ranges::none_of(lever.reads, [&](ir::ValueId read) { return feedsAddress_[read]; }))
    return Lever::Role::Compared;
  // A row runs from one entry to the next.
  const bool boundsRows =
      !flow_.isContended(lever.object) &&
      std::ranges::count_if(lever.reads, [&](ir::ValueId x) { return boundsInnerLoop_[x]; }) >= 2;
  return boundsRows ? Lever::Role::Offsets : Lever::Role::Indices;
}

void Steering::findLandmarks(Lever &lever) const {
  for (const ir::Instruction &instruction : kernel_.instructions) {
    if (instruction.op < Op::Eq || instruction.op > Op::SLe)
      continue;
    for (const std::size_t side : {0U, 1U}) {
      const ir::ValueId other = withoutCasts(kernel_, instruction.operands[1 - side]);
      const ir::ValueId read = withoutCasts(kernel_, instruction.operands[side]);
      if ((kernel_[other].op != Op::Constant && kernel_[other].op != Op::Parameter) ||
          sourceOf(kernel_[read]) == ir::none)
        continue;
      // The entry may have been staged in other memory.
      const std::vector<bool> origins = slice({read}, Through::Memory);
      if (std::ranges::any_of(lever.reads, [&](ir::ValueId x) { return origins[x]; }))
        lever.landmarks.push_back(other);
    }
  }
}

bool Steering::isSpokenOf(ir::ObjectId object) const {
  return std::ranges::any_of(kernel_.instructions, [&](const ir::Instruction &instruction) {
    return instruction.op == Op::Load && instruction.ghost &&
           std::ranges::contains(flow_.targets(instruction.operands[0]), object);
  });
}

} // namespace lockstep::verify
