#include "simulate/execute/compute.h"

#include "frontend/builtins/notes.h"
#include "simulate/checks/values.h"

namespace lockstep::simulate {
namespace {

template <class Meaning>
void applyToLanes(Registers &registers, const Step &step, const Lanes &lanes, Meaning meaning) {
  Bits *result = registers[step.result];
  const Bits *a = registers[step.in[0]];
  const Bits *b = registers[step.in[1]];
  const Bits *c = registers[step.in[2]];
  forEach(lanes, [=](std::size_t lane) { result[lane] = meaning(a[lane], b[lane], c[lane]); });
}

void propagateTaint(Registers &registers, const Step &step, const Lanes &lanes) {
  if (std::ranges::none_of(step.in, [&](Register r) { return registers.mayBeTainted(r); })) {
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
  }
}

void markArbitraryDivisions(Group &group, const Step &step, const Lanes &lanes) {
  Registers &registers = group.registers;
  for (const Lane lane : lanes) {
    const Bits divisor = registers[step.in[1]][lane];
    if (!isArbitraryDivision(step.operation, registers[step.in[0]][lane], divisor))
      continue;
    registers.setTaint(step.result, lane, madeUp);
    if (divisor == 0 && !group.isInvented(step, step.in[1], lane))
      group.run.log.warn(Warning::Kind::DivisionByZero, group.thread(lane), step.source,
                         Party::Action::Compute);
  }
}

/// A number that came from no pointer may be a real address on a device.
void markForeignPointers(Group &group, const Step &step, const Lanes &lanes) {
  for (const Lane lane : lanes)
    if (!group.run.pointers.hasObject(group.registers[step.result][lane]))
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
  for (const Lane lane : lanes) {
    Bits hash = scramble(instruction.pure ? instruction.immediate : group.run.log.steps());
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
  const auto apply = [&](auto meaning) { applyToLanes(group.registers, step, lanes, meaning); };
  if (op == ir::Op::PointerAdd)
    apply([pointers = group.run.pointers, stride = step.operation.immediate](
              Bits pointer, Bits index, Bits) { return pointers.moved(pointer, index * stride); });
  else
    withMeaning(step.operation, apply);
  propagateTaint(group.registers, step, lanes);
  if (isDivision(op))
    markArbitraryDivisions(group, step, lanes);
  else if (op == ir::Op::IntToPointer)
    markForeignPointers(group, step, lanes);
  else if (op == ir::Op::PointerAdd && pointsIntoImage(group.run, step.source))
    markStrayTexels(group, step, lanes);
}

} // namespace lockstep::simulate
