#include "simulate/execute/memory.h"

#include "frontend/builtins/notes.h"

#include "simulate/checks/definedness.h"
#include "simulate/execute/bulk_access.h"
#include "simulate/execute/port.h"

namespace lockstep::simulate {
namespace {

using Action = Party::Action;

void remember(Group &group, Port &port, const Lanes &lanes) {
  if (!group.run.program.recalled.empty())
    for (const Lane lane : lanes)
      port.remember(port.aim(lane));
}

/// The bytes of an atomic's result that its operand settles, whatever was there before.
Bits bytesSettledBy(ir::AtomicOp op, ir::Type type, Bits operand) {
  using enum ir::AtomicOp;
  const Bits all = lowMask(ir::bitsOf(type));
  switch (op) {
  case Exchange: return all;
  case UMin: return operand == 0 ? all : 0;
  case UMax: return operand == all ? all : 0;
  case SMin: return operand == (all ^ all >> 1) ? all : 0;
  case SMax: return operand == all >> 1 ? all : 0;
  case And: operand = ~operand; break;
  case Or: break;
  default: return 0;
  }
  Bits settled = 0;
  for (Bits byte = 0xff; byte != 0; byte <<= 8)
    settled |= (operand & byte) == byte ? byte : 0;
  return settled;
}

} // namespace

void load(Group &group, const Step &step, const Lanes &lanes) {
  if (loadAtOnce(group, step, lanes))
    return;
  Port port(group, step, Action::Read, 0);
  const unsigned bytes = ir::bytesOf(step.operation.type);
  const Bits mask = lowMask(ir::bitsOf(step.operation.type));
  group.registers.clearTaint(step.result, lanes);
  Bits *result = group.registers[step.result];
  for (const Lane lane : lanes) {
    const Bits pointer = port.aim(lane);
    port.checkAlignment(pointer);
    const Word word = port.read(pointer, bytes);
    result[lane] = word.bits & mask;
    if (word.taints == 0)
      continue;
    group.registers.setTaint(step.result, lane, word.taint());
    if (group.run.options.device)
      narrowUninitialised(group.registers, step.result, lane, step.operation.type, word);
  }
  remember(group, port, lanes);
}

void store(Group &group, const Step &step, const Lanes &lanes) {
  if (storeAtOnce(group, step, lanes))
    return;
  const ir::Kernel &kernel = group.run.kernel;
  const unsigned bytes = ir::bytesOf(kernel[kernel[step.source].operands[1]].type);
  const Registers &registers = group.registers;
  Port port(group, step, Action::Write, 0);
  for (const Lane lane : lanes) {
    const Bits pointer = port.aim(lane);
    port.checkAlignment(pointer);
    port.write(pointer, bytes, wordOf(registers, step.in[1], lane));
  }
  remember(group, port, lanes);
}

void readModifyWrite(Group &group, const Step &step, const Lanes &lanes) {
  if (modifyAtOnce(group, step, lanes))
    return;
  const auto op = static_cast<ir::AtomicOp>(step.operation.immediate);
  const ir::Type type = step.operation.type;
  Registers &registers = group.registers;
  const bool failsRelaxed = frontend::failsRelaxed(group.run.kernel[step.source]);
  Port port(group, step, Action::Atomic, 0);
  for (const Lane lane : lanes) {
    const Bits pointer = port.aim(lane);
    port.checkAlignment(pointer);
    const Word old = port.update(pointer, ir::bytesOf(type), [&](Word before) {
      if (failsRelaxed)
        port.setRelaxedRead(before.bits != registers[step.in[2]][lane]);
      const Bits operand = registers[step.in[1]][lane];
      const bool isBitwise = op == ir::AtomicOp::And || op == ir::AtomicOp::Or;
      const Bits kept = isBitwise ? before.copied().taints : Word::of(0, before.taint()).taints;
      const Taint given =
          wordOf(registers, step.in[1], lane).taint() | wordOf(registers, step.in[2], lane).taint();
      Word after =
          Word::of(applyAtomic(op, type, before.bits, operand, registers[step.in[2]][lane]), given);
      after.taints |= kept & ~bytesSettledBy(op, type, operand);
      return after;
    });
    registers.set(step.result, lane, old.bits, old.taint());
  }
}

void copyBytes(Group &group, const Step &step, const Lanes &lanes) {
  Port writer(group, step, Action::Write, 0);
  Port reader(group, step, Action::Read, 1);
  for (const Lane lane : lanes) {
    const bool doubtful = group.isInvented(step, step.in[2], lane);
    transfer(group, writer, writer.aim(lane, doubtful), reader, reader.aim(lane, doubtful),
             group.registers[step.in[2]][lane]);
  }
}

void setBytes(Group &group, const Step &step, const Lanes &lanes) {
  const Registers &registers = group.registers;
  Port port(group, step, Action::Write, 0);
  for (const Lane lane : lanes) {
    const Bits to = port.aim(lane, group.isInvented(step, step.in[2], lane));
    const Word word =
        Word::of(registers[step.in[1]][lane] * Word::eachByte, registers.taint(step.in[1], lane));
    forPieces(group, registers[step.in[2]][lane], false, [&](Bits offset, unsigned size) {
      port.write(group.run.pointers.moved(to, offset), size, word);
    });
  }
}

} // namespace lockstep::simulate
