#include "simulate/execute/compute.h"

#include "frontend/builtins/notes.h"
#include "simulate/checks/definedness.h"
#include "simulate/checks/values.h"
#include "simulate/execute/arithmetic.h"

namespace lockstep::simulate {
namespace {

void propagateTaint(Group &group, const Step &step, const Lanes &lanes) {
  Registers &registers = group.registers;
  if (std::ranges::all_of(step.in, [&](Register r) { return registers.isClean(r, lanes); })) {
    registers.clearTaint(step.result, lanes);
    return;
  }
  const bool selects = step.operation.op == ir::Op::Select;
  for (const Lane lane : lanes) {
    const bool first = registers[step.in[0]][lane] != 0;
    Taint taint = registers.taint(step.in[0], lane);
    if (!selects || first)
      taint |= registers.taint(step.in[1], lane);
    if (!selects || !first)
      taint |= registers.taint(step.in[2], lane);
    registers.setTaint(step.result, lane, taint);
    if ((taint & (uninitialised | partlyUninitialised)) != 0 && group.run.options.device)
      narrowUninitialised(registers, step, lane);
  }
}

void markArbitraryDivisions(Group &group, const Step &step, const Lanes &lanes) {
  const Bits minusOne = lowMask(ir::bitsOf(step.operation.type));
  Registers &registers = group.registers;
  for (const Lane lane : lanes) {
    const Bits divisor = registers[step.in[1]][lane];
    if ((divisor != 0 && divisor != minusOne) ||
        !isArbitraryDivision(step.operation, registers[step.in[0]][lane], divisor))
      continue;
    // That an uninitialised divisor is zero is chance, and the quotient is as uninitialised as it.
    if (group.run.options.device && registers.unknownBits(step.in[1], lane) != 0)
      continue;
    registers.setTaint(step.result, lane, madeUp);
    group.run.log.noteInvention(step.source);
    if (divisor == 0 && !group.isInvented(step, step.in[1], lane))
      group.run.log.warn(Warning::Kind::DivisionByZero, group.thread(lane), step.source,
                         Party::Action::Compute);
  }
}

/// A number that came from no pointer may be a real address on a device.
void markForeignPointers(Group &group, const Step &step, const Lanes &lanes) {
  for (const Lane lane : lanes)
    if (const Bits pointer = group.registers[step.result][lane];
        !group.run.pointers.hasObject(pointer) && !(pointer == 0 && group.run.options.device))
      group.registers.setTaint(step.result, lane, madeUp);
}

bool pointsIntoImage(const Run &run, ir::ValueId pointer) {
  const std::vector<ir::ObjectId> &targets = run.program.flow.targets(pointer);
  return targets.size() == 1 && run.kernel.objects[targets[0]].origin == ir::Object::Origin::Image;
}

/// A coordinate that leaves its row or its plane lands on a texel that is another on a device.
void markStrayTexels(Group &group, const Step &step, const Lanes &lanes) {
  constexpr Bits rowBytes = Bits{ir::imageTexelBytes} << ir::imageCoordinateBits;
  constexpr Bits planeBytes = rowBytes << ir::imageCoordinateBits;
  const Bits stride = step.operation.immediate;
  if (stride >= planeBytes)
    return;
  const Bits span = stride < rowBytes ? rowBytes : planeBytes;
  Registers &registers = group.registers;
  for (const Lane lane : lanes)
    if (registers[step.result][lane] / span != registers[step.in[0]][lane] / span)
      registers.setTaint(step.result, lane, madeUp);
}

/// The values are 0 and 1, which stay inside arrays, and vary so that a loop on one can end.
void makeUp(Group &group, const Step &step, const Lanes &lanes) {
  const ir::Instruction &instruction = group.run.kernel[step.source];
  if (instruction.type == ir::Type::Void)
    return;
  // A device need never fail so, and a run without such failures is a real one.
  if (group.run.kernel.notes[instruction.immediate] == frontend::spuriousFailureNote) {
    for (const Lane lane : lanes)
      group.registers.set(step.result, lane, 0, 0);
    return;
  }
  group.run.log.noteInvention(step.source);
  const Bits moment = group.run.options.device ? ++group.inventions : group.run.log.steps();
  for (const Lane lane : lanes) {
    Bits hash = scramble(instruction.pure ? instruction.immediate : moment);
    for (std::size_t i = 0; i < instruction.operands.size(); ++i)
      hash = scramble(hash ^ group.registers[group.run.program.operand(step, i)][lane]);
    Bits bits = hash & 1;
    if (instruction.type == ir::Type::Pointer)
      bits = Pointers::lost;
    else if (ir::isFloat(instruction.type))
      bits = fromReal(instruction.type, static_cast<double>(bits));
    group.registers.set(step.result, lane, bits, madeUp);
  }
}

} // namespace

void compute(Group &group, const Step &step, const Lanes &lanes) {
  const ir::Op op = step.operation.op;
  if (op == ir::Op::Opaque) {
    makeUp(group, step, lanes);
    return;
  }
  if (step.checksOverflow)
    checkOverflow(group, step, lanes);
  applyToLanes(group.registers, step, lanes, group.run.pointers);
  propagateTaint(group, step, lanes);
  if (isDivision(op))
    markArbitraryDivisions(group, step, lanes);
  else if (op == ir::Op::IntToPointer)
    markForeignPointers(group, step, lanes);
  else if (op == ir::Op::PointerAdd && pointsIntoImage(group.run, step.source))
    markStrayTexels(group, step, lanes);
}

} // namespace lockstep::simulate
