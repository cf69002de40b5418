#include "simulate/execute/memory.h"

#include "simulate/checks/bounds.h"

namespace lockstep::simulate {
namespace {

using Action = Party::Action;

/// Makes the reads or the writes of one step, and shows them to the checks.
class Port {
public:
  Port(Group &owner, const Step &made, Action action, std::size_t pointerOperand)
      : group(owner), run(owner.run), step(made), instruction(run.kernel[step.source]),
        pointerRegister(step.in[pointerOperand]), pointers(run.pointers),
        handsOff(isAtomic(instruction) && run.program.flow.handsOff()) {
    access.instruction = step.source;
    access.action = isAtomic(instruction) ? Action::Atomic : action;
    access.writes = action != Action::Read && action != Action::AsyncRead;
  }

  void setCopy(std::uint32_t copy) { access.copy = copy; }

  /// Turns to a lane, and gives its pointer. `doubtful` is for other operands that place the
  /// access.
  Bits aim(Lane lane, bool doubtful = false) {
    access.thread = group.thread(lane);
    access.invented = group.isInvented(step, pointerRegister, lane) || doubtful;
    if (access.invented) [[unlikely]]
      spreadDoubt();
    return group.registers[pointerRegister][lane];
  }

  /// Warns if the aimed pointer breaks the promise of the source.
  void checkAlignment(Bits pointer) {
    if ((pointer & (instruction.alignment - 1U)) != 0 && !access.invented) [[unlikely]]
      run.log.warn(Warning::Kind::Misalignment, access.thread, step.source, access.action);
  }

  [[gnu::always_inline]] Word read(Bits pointer, unsigned bytes) {
    Storage *storage = locate(pointer, bytes);
    if (storage == nullptr) [[unlikely]]
      return Word::of(0, madeUp);
    const Word word = storage->region.read(access.thread.lane, access.offset, bytes);
    if (handsOff) [[unlikely]]
      acquire(*storage);
    if (storage->history && !instruction.ghost &&
        !RaceCheck::isQuiet(access, *storage->history, group.ordering))
      run.races.observe(access, *storage->history, group.ordering, word, word);
    return delivered(word, storage->region);
  }

  /// Replaces bytes by a function of them, and gives the old ones.
  template <class Change>
  Word update(Bits pointer, unsigned bytes, Change change) {
    Storage *storage = locate(pointer, bytes);
    if (storage == nullptr) [[unlikely]]
      return Word::of(0, madeUp);
    Region &region = storage->region;
    const Word before = region.read(access.thread.lane, access.offset, bytes);
    Word after = change(before);
    after.bits &= lowMask(8 * bytes);
    after.taints &= lowMask(8 * bytes);
    region.write(access.thread.lane, access.offset, bytes, after);
    if (region.space() != ir::Space::Private && before.bits != after.bits)
      ++run.changes;
    if (step.operation.op == ir::Op::Store) {
      region.hasOwnPointers |= run.kernel[instruction.operands[1]].type == ir::Type::Pointer;
      if (after.taints != 0 && region.space() == ir::Space::Global)
        run.log.noteUse(after.taint(), access.thread, step.source);
    }
    // The access comes after what it acquires, and is a part of what it releases.
    if (handsOff)
      acquire(*storage);
    if (storage->history)
      run.races.observe(access, *storage->history, group.ordering, before, after);
    if (handsOff)
      group.ordering.release(access.thread.lane, instruction, storage->mailboxes[access.offset]);
    return delivered(before, region);
  }

  void write(Bits pointer, unsigned bytes, Word word) {
    update(pointer, bytes, [word](Word) { return word; });
  }

private:
  /// Null if the access cannot be made.
  [[gnu::always_inline]] Storage *locate(Bits pointer, unsigned bytes) {
    access.bytes = static_cast<std::uint8_t>(bytes);
    access.offset = pointers.offset(pointer);
    if (!pointers.hasObject(pointer)) [[unlikely]] {
      missObjects(pointer);
      return nullptr;
    }
    access.object = pointers.object(pointer);
    Storage *storage = group.storage[access.object];
    if (isAllowed(access, storage->region)) [[likely]]
      return storage;
    if (instruction.ghost)
      return nullptr;
    reportOutOfBounds(run.log, access, &storage->region);
    const ir::Space space = storage->region.space();
    const bool goesOn =
        space != ir::Space::Private && !(access.writes && space == ir::Space::Constant);
    return goesOn ? storage : nullptr;
  }

  void missObjects(Bits pointer) {
    access.object = ir::none;
    if (instruction.ghost)
      return;
    if (pointers.isNull(pointer))
      reportOutOfBounds(run.log, access, nullptr);
    else if (!access.invented)
      run.log.end(RunResult::End::Stopped, "an address lies too far from its object to simulate");
  }

  /// A real run might have written elsewhere, or taken over from another thread.
  void spreadDoubt() {
    if (handsOff)
      run.log.doubtWhatFollows();
    if (access.writes && !std::exchange(hasCastDoubt, true))
      for (const ir::ObjectId object : run.program.flow.targets(instruction.operands[0]))
        group.storage[object]->region.castDoubt();
  }

  void acquire(Storage &storage) {
    group.ordering.acquire(access.thread.lane, instruction, storage.mailboxes[access.offset]);
  }

  [[nodiscard]] Word delivered(Word word, const Region &region) const {
    const bool isHostsPointer = step.operation.type == ir::Type::Pointer &&
                                region.space() >= ir::Space::Global && !region.hasOwnPointers;
    if (access.invented || isHostsPointer)
      word.taints |= madeUp * Word::eachByte;
    return word;
  }

  Group &group;
  Run &run;
  const Step &step;
  const ir::Instruction &instruction;
  Register pointerRegister;
  Pointers pointers;
  bool handsOff;
  bool hasCastDoubt = false;
  Access access;
};

/// Visits a range in pieces no larger than a cell, for as long as the run lasts.
template <class Visit>
void forPieces(Group &group, Bits bytes, bool backward, Visit visit) {
  constexpr Bits pieceBytes = History::cellBytes;
  constexpr Bits piecesBetweenLimitChecks = 1024;
  const Bits pieces = bytes / pieceBytes + (bytes % pieceBytes != 0 ? 1 : 0);
  for (Bits piece = 0; piece < pieces && !group.run.log.hasEnded(); ++piece) {
    const Bits offset = (backward ? pieces - 1 - piece : piece) * pieceBytes;
    visit(offset, static_cast<unsigned>(std::min(pieceBytes, bytes - offset)));
    group.run.log.spend(1);
    if ((piece + 1) % piecesBetweenLimitChecks == 0)
      group.checkMemoryLimit();
  }
}

void transfer(Group &group, Port &writer, Bits to, Port &reader, Bits from, Bits bytes) {
  const Pointers &pointers = group.run.pointers;
  const bool overlaps =
      to > from && to - from < bytes && pointers.object(to) == pointers.object(from);
  forPieces(group, bytes, overlaps, [&](Bits offset, unsigned size) {
    const Word word = reader.read(pointers.moved(from, offset), size);
    writer.write(pointers.moved(to, offset), size, word.copied());
  });
}

} // namespace

void load(Group &group, const Step &step, const Lanes &lanes) {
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
    if (word.taints != 0)
      group.registers.setTaint(step.result, lane, word.taint());
  }
}

void store(Group &group, const Step &step, const Lanes &lanes) {
  const ir::Kernel &kernel = group.run.kernel;
  const unsigned bytes = ir::bytesOf(kernel[kernel[step.source].operands[1]].type);
  const Registers &registers = group.registers;
  Port port(group, step, Action::Write, 0);
  for (const Lane lane : lanes) {
    const Bits pointer = port.aim(lane);
    port.checkAlignment(pointer);
    port.write(pointer, bytes,
               Word::of(registers[step.in[1]][lane], registers.taint(step.in[1], lane)));
  }
}

void readModifyWrite(Group &group, const Step &step, const Lanes &lanes) {
  const auto op = static_cast<ir::AtomicOp>(step.operation.immediate);
  const ir::Type type = step.operation.type;
  Registers &registers = group.registers;
  Port port(group, step, Action::Atomic, 0);
  for (const Lane lane : lanes) {
    const Bits pointer = port.aim(lane);
    port.checkAlignment(pointer);
    const Word old = port.update(pointer, ir::bytesOf(type), [&](Word before) {
      const Taint kept = op == ir::AtomicOp::Exchange ? 0 : before.taint();
      return Word::of(applyAtomic(op, type, before.bits, registers[step.in[1]][lane],
                                  registers[step.in[2]][lane]),
                      kept | registers.taint(step.in[1], lane) | registers.taint(step.in[2], lane));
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

std::uint32_t copyForGroup(Group &group, const Step &step) {
  Run &run = group.run;
  const auto operand = [&](std::size_t i) {
    return group.registers[run.program.operand(step, i)][0];
  };
  const std::uint32_t copy = run.races.startCopy();
  Port writer(group, step, Action::AsyncWrite, 0);
  Port reader(group, step, Action::AsyncRead, 1);
  writer.setCopy(copy);
  reader.setCopy(copy);
  const Bits to = writer.aim(0);
  const Bits from = reader.aim(0);
  const Bits bytes = step.operation.immediate;
  for (Bits element = 0; element < operand(2) && !run.log.hasEnded(); ++element) {
    transfer(group, writer, run.pointers.moved(to, element * operand(3) * bytes), reader,
             run.pointers.moved(from, element * operand(4) * bytes), bytes);
    group.checkMemoryLimit();
  }
  return copy;
}

} // namespace lockstep::simulate
