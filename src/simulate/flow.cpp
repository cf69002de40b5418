#include "simulate/flow.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>

namespace lockstep::simulate {
using ir::Op;
namespace {

constexpr unsigned widestWriteBits = 3;

unsigned bitsWrittenBy(const ir::Kernel &kernel, const ir::Instruction &write) {
  constexpr std::uint64_t pieceBytes = 4;
  std::uint64_t bytes = pieceBytes;
  if (write.op == Op::Store || write.op == Op::Atomic)
    bytes = ir::bytesOf(kernel[write.operands[1]].type);
  else if (write.op == Op::AsyncCopy)
    bytes |= write.immediate;
  else if (write.op != Op::ThreadCopy && write.op != Op::PhaseBarrier)
    bytes |= write.alignment;
  return static_cast<unsigned>(std::countr_zero(bytes));
}

} // namespace

Wait waitAt(const ir::Instruction &instruction) {
  switch (instruction.op) {
  case Op::Barrier:
  case Op::BarrierCount:
  case Op::GridBarrier:
  case Op::AsyncCopy:
  case Op::AsyncWait: return Wait::Group;
  case Op::Warp: return Wait::Warp;
  case Op::SubGroupBarrier: return Wait::SubGroup;
  case Op::NamedBarrier: return Wait::NamedBarrier;
  case Op::PhaseBarrier: return Wait::PhaseBarrier;
  case Op::Collective:
    if (instruction.unsynchronised ||
        ir::Collective::unpack(instruction.immediate).kind == ir::Collective::Kind::Shuffle)
      return Wait::None;
    return instruction.scope == ir::Scope::Warp ? Wait::SubGroup : Wait::Group;
  default: return Wait::None;
  }
}

bool handsOff(const ir::Kernel &kernel) {
  return std::ranges::any_of(kernel.instructions, [](const ir::Instruction &x) {
    return x.op == Op::Fence || (isAtomic(x) && x.order != ir::Order::Relaxed);
  });
}

bool drawsTicket(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  using enum ir::AtomicOp;
  if (instruction.op != Op::Atomic)
    return false;
  const auto op = static_cast<ir::AtomicOp>(instruction.immediate);
  const ir::Instruction &step = kernel[instruction.operands[1]];
  return op == IncrementWrap || op == DecrementWrap ||
         ((op == Add || op == Sub) && (step.op != Op::Constant || step.immediate != 0));
}

Flow::Flow(const ir::Kernel &analysed)
    : kernel_(analysed), roots_(kernel_.instructions.size()), allObjects_(kernel_.objects.size()),
      contended_(kernel_.objects.size()), writeBits_(kernel_.objects.size(), widestWriteBits),
      ordered_(kernel_.objects.size()), used_(kernel_.instructions.size()),
      hasHandOff_(simulate::handsOff(kernel_)) {
  std::ranges::iota(allObjects_, 0);
  findTargets();
  findFillTypes();
  for (const ir::Block &block : kernel_.blocks)
    if (block.condition != ir::none)
      used_[block.condition] = true;
  for (const ir::Instruction &instruction : kernel_.instructions) {
    for (const ir::ValueId operand : instruction.operands)
      used_[operand] = true;

    hasWarpScope_ |= (instruction.op == Op::Fence || isAtomic(instruction)) &&
                     instruction.scope == ir::Scope::Warp;
    if (isAtomic(instruction) && instruction.order != ir::Order::Relaxed)
      for (const ir::ObjectId object : targets(instruction.operands[0]))
        ordered_[object] = true;
    if (!writes(instruction.op))
      continue;
    for (const ir::ObjectId object : targets(instruction.operands[0])) {
      const ir::Space space = kernel_.objects[object].space;
      contended_[object] = space == ir::Space::Local || space == ir::Space::Global;
      writeBits_[object] = std::min(writeBits_[object], bitsWrittenBy(kernel_, instruction));
    }
  }
}

void Flow::findFillTypes() {
  std::vector<std::set<ir::Type>> loaded(kernel_.objects.size());
  for (const ir::Instruction &instruction : kernel_.instructions)
    if (instruction.op == Op::Load)
      for (const ir::ObjectId object : roots_[instruction.operands[0]])
        if (object != ir::none)
          loaded[object].insert(instruction.type);
  fillTypes_.resize(loaded.size(), ir::Type::Void);
  for (ir::ObjectId object = 0; object < loaded.size(); ++object) {
    const ir::Object &declared = kernel_.objects[object];
    if (declared.origin != ir::Object::Origin::Argument || declared.shape == ir::none ||
        loaded[object].size() != 1)
      continue;
    const ir::Shape &array = kernel_.shapes[declared.shape];
    const ir::Type type = *loaded[object].begin();
    if (array.kind == ir::Shape::Kind::Array && kernel_.shapes[array.element].bytes <= 1 &&
        ir::bytesOf(type) > 1 && type != ir::Type::Pointer)
      fillTypes_[object] = type;
  }
}

void Flow::findTargets() {
  for (bool grew = true; grew;) {
    grew = false;
    for (ir::ValueId value = 0; value < roots_.size(); ++value) {
      const ir::Instruction &instruction = kernel_[value];
      if (instruction.type != ir::Type::Pointer)
        continue;
      std::vector<ir::ObjectId> found;
      switch (instruction.op) {
      case Op::Constant:
      case Op::Undefined: break;
      case Op::Address: found = {static_cast<ir::ObjectId>(instruction.immediate)}; break;
      case Op::PointerAdd:
      case Op::Phi:
      case Op::Select:
        for (const ir::ValueId operand : instruction.operands) {
          std::vector<ir::ObjectId> both;
          std::ranges::set_union(found, roots_[operand], std::back_inserter(both));
          found = std::move(both);
        }
        break;
      default: found = {ir::none};
      }
      grew |= found.size() != roots_[value].size();
      roots_[value] = std::move(found);
    }
  }
}

const std::vector<ir::ObjectId> &Flow::targets(ir::ValueId pointer) const {
  const std::vector<ir::ObjectId> &found = roots_[pointer];
  return !found.empty() && found.back() == ir::none ? allObjects_ : found;
}

Polling Flow::pollingOf(const ir::Loop &loop) const {
  const ir::ValueId begin = kernel_.blocks[loop.header].begin;
  const ir::ValueId end = kernel_.blocks[loop.end - 1].end;
  std::vector<ir::ValueId> work;
  for (ir::BlockId block = loop.header; block < loop.end; ++block)
    work.push_back(kernel_.blocks[block].condition);

  Polling polling = Polling::None;
  std::vector<bool> seen(end - begin);
  while (!work.empty()) {
    const ir::ValueId value = work.back();
    work.pop_back();
    if (value < begin || value >= end || seen[value - begin])
      continue;
    seen[value - begin] = true;
    const ir::Instruction &instruction = kernel_[value];
    if (isAtomic(instruction) || instruction.op == Op::PhaseBarrier)
      return Polling::Atomics;
    // A polled value may pass through private memory, so that counts too.
    if (instruction.op == Op::Load &&
        std::ranges::any_of(targets(instruction.operands[0]), [&](ir::ObjectId object) {
          return contended_[object] || kernel_.objects[object].space == ir::Space::Private;
        }))
      polling = Polling::Loads;
    work.append_range(instruction.operands);
  }
  return polling;
}

void Flow::addEffects(const ir::Block &block, Influence &influence) const {
  for (ir::ValueId value = block.begin; value < block.end; ++value) {
    const ir::Instruction &instruction = kernel_[value];
    const Op op = instruction.op;
    if (writes(op))
      influence.written.insert_range(targets(instruction.operands[0]));
    influence.synchronises |= waitAt(instruction) != Wait::None || op == Op::Collective ||
                              op == Op::Fence || op == Op::Unsupported ||
                              (hasHandOff_ && isAtomic(instruction));
    influence.assumes |= op == Op::Assume || op == Op::Require;
  }
}

const Influence &Flow::influenceOf(ir::BlockId branch) {
  const auto [entry, isNew] = influences_.try_emplace(branch);
  Influence &influence = entry->second;
  if (!isNew)
    return influence;
  // Advances the earliest path until one is left. `none`, the thread's end, sorts last.
  std::set<ir::BlockId> frontier(std::from_range, kernel_.blocks[branch].successors);
  std::set<ir::BlockId> passed;
  while (frontier.size() > 1) {
    const ir::BlockId id = frontier.extract(frontier.begin()).value();
    const ir::Block &block = kernel_.blocks[id];
    passed.insert(id);
    addEffects(block, influence);
    if (block.successors.empty())
      frontier.insert(ir::none);
    for (const ir::BlockId successor : block.successors)
      if (!passed.contains(successor))
        frontier.insert(successor);
  }
  influence.join = frontier.empty() ? ir::none : *frontier.begin();
  return influence;
}

} // namespace lockstep::simulate
