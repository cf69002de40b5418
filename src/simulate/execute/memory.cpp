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
      const Taint kept = op == ir::AtomicOp::Exchange ? 0 : before.taint();
      const Taint given =
          wordOf(registers, step.in[1], lane).taint() | wordOf(registers, step.in[2], lane).taint();
      return Word::of(applyAtomic(op, type, before.bits, registers[step.in[1]][lane],
                                  registers[step.in[2]][lane]),
                      kept | given);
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
