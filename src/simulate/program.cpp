#include "simulate/program.h"

#include "frontend/builtins/factors.h"
#include "ir/slice.h"

#include <algorithm>
#include <set>

namespace lockstep::simulate {
namespace {

bool asksOtherThread(ir::Op op) { return op == ir::Op::Other || op == ir::Op::OtherEnabled; }
bool keepsState(ir::Op op) {
  return op == ir::Op::Phi || op == ir::Op::Opaque ||
         (writes(op) && op != ir::Op::Atomic && op != ir::Op::PhaseBarrier);
}
bool isCollective(Wait wait) { return wait == Wait::Group || wait == Wait::SubGroup; }

} // namespace

Program::Program(const ir::Kernel &translated)
    : kernel(translated), flow(kernel), registers(allocateRegisters(kernel)),
      edges(kernel.blocks.size()), loops(kernel.loops.size()),
      watchesEntries(kernel.uses(ir::Op::Entries)) {
  planLoops();
  const std::vector<Position> starts = layOutSteps();
  planAnnotations();
  for (Step &step : steps) {
    if (step.source == ir::none)
      continue;
    const ir::Instruction &instruction = kernel[step.source];
    step.isOrdinary = !instruction.ghost && !watchesEntries && recalled.empty() &&
                      (instruction.op == ir::Op::Atomic || !isAtomic(instruction));
    copiesAsynchronously |=
        instruction.op == ir::Op::AsyncCopy || instruction.op == ir::Op::ThreadCopy;
    synchronisesWarps |= instruction.op == ir::Op::SubGroupBarrier ||
                         (instruction.op == ir::Op::Warp &&
                          static_cast<ir::WarpOp>(instruction.immediate) == ir::WarpOp::Sync);
  }
  std::vector<Register> scratch;
  for (ir::BlockId from = 0; from < kernel.blocks.size(); ++from) {
    for (const ir::BlockId to : kernel.blocks[from].successors) {
      const ir::LoopId loop = kernel.blocks[to].loop;
      const bool toHeader = loop != ir::none && kernel.loops[loop].header == to;
      edges[from].push_back({.target = to,
                             .position = starts[to],
                             .moves = phiMoves(from, to, scratch),
                             .loop = toHeader ? loop : ir::none,
                             .repeats = to <= from});
    }
  }
}

void Program::planLoops() {
  for (ir::LoopId id = 0; id < loops.size(); ++id) {
    const ir::Loop &loop = kernel.loops[id];
    loops[id].polling = flow.pollingOf(loop);
    const auto first = kernel.instructions.begin();
    const auto has = [&](auto isSought, auto aspect) {
      return std::ranges::any_of(first + kernel.blocks[loop.header].begin,
                                 first + kernel.blocks[loop.end - 1].end, isSought, aspect);
    };
    loops[id].mustAgree = kernel.language == ir::Language::OpenCL && has(isCollective, waitAt);
    loops[id].onlyWaits = !has(keepsState, &ir::Instruction::op);
    if (loops[id].mustAgree || has(asksOtherThread, &ir::Instruction::op))
      loops[id].counter = registers.count++;
  }
}

/// The steps of an annotation follow each other, and its claim is the last.
void Program::planAnnotations() {
  using enum ir::Op;
  bool hasPartners = false;
  bool hasPicks = false;
  bool hasAccesses = false;
  for (Step &step : steps) {
    const ir::Op op = step.operation.op;
    hasAccesses |= kernel.blocks[step.block].loop != ir::none ||
                   (step.source != ir::none && !ir::onlyGivesValue(op) &&
                    (op < CheckIndex || op == ThreadCopy) && !kernel[step.source].ghost);
    if (asksOtherThread(op)) {
      step.choosesPartners = !std::exchange(hasPartners, true);
    } else if (op == Accessed || op == AccessedOffset) {
      // A kernel starts with no past.
      hasPicks = hasAccesses;
      for (const ir::ObjectId object : flow.targets(kernel[step.source].operands[0]))
        if (const ir::Space space = kernel.objects[object].space;
            space == ir::Space::Local || space == ir::Space::Global)
          recalled.insert(object);
    } else if (op == Assert || op == Assume || op == Require || op == Invariant) {
      step.dependsOnChoice = hasPartners || hasPicks;
      hasPartners = hasPicks = false;
    }
  }
}

std::vector<Position> Program::layOutSteps() {
  const std::vector<bool> overflowMatters = ir::feedsAddressOrLoopBound(kernel);
  std::vector<Position> starts;
  for (ir::BlockId id = 0; id < kernel.blocks.size(); ++id) {
    const ir::Block &block = kernel.blocks[id];
    starts.push_back(static_cast<Position>(steps.size()));
    for (ir::ValueId value = block.begin; value < block.end; ++value) {
      const ir::Instruction &instruction = kernel[value];
      if (isPreset(instruction.op) || instruction.op == ir::Op::Phi)
        continue;
      Step step = {.operation = operationOf(kernel, instruction),
                   .result = registers.registerOf[value],
                   .source = value,
                   .block = id,
                   .waits = waitAt(instruction),
                   .checksOverflow =
                       (instruction.noSignedWrap || frontend::hasNarrowFactors(instruction)) &&
                       overflowMatters[value]};
      for (std::size_t i = 0; i < std::min(step.in.size(), instruction.operands.size()); ++i)
        step.in[i] = operand(step, i);
      steps.push_back(step);
    }
    Step leave = {.block = id};
    if (block.condition != ir::none)
      leave.in[0] = registers.registerOf[block.condition];
    steps.push_back(leave);
  }
  return starts;
}

std::vector<Move> Program::phiMoves(ir::BlockId from, ir::BlockId to,
                                    std::vector<Register> &scratch) {
  const ir::Block &block = kernel.blocks[to];
  const auto index = static_cast<std::size_t>(std::ranges::find(block.predecessors, from) -
                                              block.predecessors.begin());
  // Phis take their values all at once, so a source that an earlier move overwrites is saved.
  std::vector<Move> saves;
  std::vector<Move> moves;
  std::set<Register> overwritten;
  for (ir::ValueId phi = block.begin; phi < block.end && kernel[phi].op == ir::Op::Phi; ++phi) {
    Move move = {registers.registerOf[phi], registers.registerOf[kernel[phi].operands[index]]};
    if (overwritten.contains(move.from)) {
      if (saves.size() == scratch.size())
        scratch.push_back(registers.count++);
      saves.push_back({scratch[saves.size()], move.from});
      move.from = saves.back().to;
    }
    overwritten.insert(move.to);
    moves.push_back(move);
  }
  saves.append_range(moves);
  return saves;
}

} // namespace lockstep::simulate
