#include "simulate/execute/annotation.h"

namespace lockstep::simulate {
namespace {

/// Whether a thread that is missing from the running bundle cannot still come here in the same
/// iterations. The earliest bundle runs first, so only one that waits can.
bool isAbsenceCertain(const Group &group) {
  return group.astray == 0 && group.yielded.empty() && group.noneWaits();
}

bool areInSameIterations(const Group &group, const Step &step, Lane a, Lane b) {
  const ir::Kernel &kernel = group.run.kernel;
  for (ir::LoopId loop = kernel.blocks[step.block].loop; loop != ir::none;
       loop = kernel.loops[loop].parent) {
    const Bits *iteration = group.registers[group.run.program.loops[loop].counter];
    if (iteration[a] != iteration[b])
      return false;
  }
  return true;
}

/// Pairs the outer lanes with distant ones, which tend to differ, and the inner ones with their
/// neighbours, which tend to agree. If some thread is elsewhere, one lane takes that one.
void choosePartners(Group &group, const Lanes &lanes) {
  std::vector<Lane> &partners = group.partners;
  partners.resize(group.size, ir::none);
  const std::size_t count = lanes.size();
  const std::size_t outer = count / 4;
  for (std::size_t i = 0; i < count; ++i) {
    const bool isOuter = i < outer || i >= count - outer;
    const std::size_t other = isOuter ? count - 1 - i : outer + ((i - outer) ^ 1);
    partners[lanes[i]] = isOuter || other < count - outer ? lanes[other] : ir::none;
  }
  if (count < group.size)
    partners[lanes[count / 2]] = ir::none;
}

} // namespace

void askOtherThread(Group &group, const Step &step, const Lanes &lanes) {
  if (step.choosesPartners || group.partners.empty())
    choosePartners(group, lanes);
  Registers &registers = group.registers;
  const bool someAreAbsent = lanes.size() < group.size && isAbsenceCertain(group);
  for (const Lane lane : lanes) {
    const Lane other = group.partners[lane];
    if (!std::ranges::binary_search(lanes, other) ||
        !areInSameIterations(group, step, lane, other)) {
      const bool isKnown = step.operation.op == ir::Op::OtherEnabled && someAreAbsent;
      registers.set(step.result, lane, 0, isKnown ? 0 : unpartnered);
      continue;
    }
    const Taint doubt = group.isAstray(other) ? madeUp : 0;
    if (step.operation.op == ir::Op::OtherEnabled)
      registers.set(step.result, lane, 1, doubt);
    else
      registers.set(step.result, lane, registers[step.in[0]][other],
                    registers.taint(step.in[0], other) | doubt);
  }
}

void recallAccess(Group &group, const Step &step, const Lanes &lanes) {
  Registers &registers = group.registers;
  const Pointers &pointers = group.run.pointers;
  for (const Lane lane : lanes) {
    const Bits pointer = registers[step.in[0]][lane];
    const PastAccess *latest =
        pointers.hasObject(pointer)
            ? group.latestAccess(pointers.object(pointer), step.operation.immediate != 0, lane)
            : nullptr;
    const bool isPicked =
        latest != nullptr && latest->tick &&
        !group.ordering.isSettled(sideOf(group.run.kernel.objects[pointers.object(pointer)]),
                                  group.thread(lane), *latest->tick);
    Bits value = 0;
    if (isPicked)
      value = step.operation.op == ir::Op::Accessed ? 1 : static_cast<Bits>(latest->offset);
    registers.set(step.result, lane, value, registers.taint(step.in[0], lane));
  }
}

void splitPointer(Group &group, const Step &step, const Lanes &lanes) {
  Registers &registers = group.registers;
  const Pointers &pointers = group.run.pointers;
  for (const Lane lane : lanes) {
    const Bits pointer = registers[step.in[0]][lane];
    const bool isKnown = pointers.hasObject(pointer) || pointers.isNull(pointer);
    const Bits base = pointers.hasObject(pointer) ? Bits{pointers.object(pointer)} + 1 : 0;
    const auto offset = static_cast<Bits>(pointers.offset(pointer));
    registers.set(step.result, lane, step.operation.op == ir::Op::PointerBase ? base : offset,
                  registers.taint(step.in[0], lane) | (isKnown ? 0 : madeUp));
  }
}

} // namespace lockstep::simulate
