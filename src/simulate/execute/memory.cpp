#include "simulate/execute/memory.h"

#include "simulate/checks/bounds.h"

namespace lockstep::simulate {
namespace {

using Action = Party::Action;

/// Makes the reads or the writes of one step, and shows them to the checks.
class Port {
public:
  Port(Group &owner, const Step &made, Action action, std::size_t pointerOperand)
      : group_(owner), run_(owner.run), step_(made), instruction_(run_.kernel[step_.source]),
        pointerRegister_(step_.in[pointerOperand]), pointers_(run_.pointers),
        handsOff_(isAtomic(instruction_) && run_.program.flow.handsOff()) {
    access_.instruction = step_.source;
    access_.action = isAtomic(instruction_) ? Action::Atomic : action;
    access_.writes = action != Action::Read && action != Action::AsyncRead;
  }

  void setCopy(std::uint32_t copy) { access_.copy = copy; }

  /// Turns to a lane, and gives its pointer. `doubtful` is for other operands that place the
  /// access.
  Bits aim(Lane lane, bool doubtful = false) {
    access_.thread = group_.thread(lane);
    access_.invented = group_.isInvented(step_, pointerRegister_, lane) || doubtful;
    if (access_.invented) [[unlikely]]
      spreadDoubt();
    return group_.registers[pointerRegister_][lane];
  }

  /// Warns if the aimed pointer breaks the promise of the source.
  void checkAlignment(Bits pointer) {
    if ((pointer & (instruction_.alignment - 1U)) != 0 && !access_.invented && !instruction_.ghost)
        [[unlikely]]
      run_.log.warn(Warning::Kind::Misalignment, access_.thread, step_.source, access_.action);
  }

  /// Keeps the aimed load or store for the annotations that ask about past accesses.
  void remember(Bits pointer) {
    if (instruction_.ghost || access_.action == Action::Atomic || access_.invented ||
        !pointers_.hasObject(pointer))
      return;
    if (PastAccess *latest =
            group_.latestAccess(pointers_.object(pointer), access_.writes, access_.thread.lane))
      *latest = {group_.ordering.now(), pointers_.offset(pointer)};
  }

  [[gnu::always_inline]] Word read(Bits pointer, unsigned bytes) {
    Storage *storage = locate(pointer, bytes);
    if (storage == nullptr) [[unlikely]]
      return Word::of(0, madeUp);
    const Word word = storage->region.read(access_.thread.lane, access_.offset, bytes);
    if (handsOff_) [[unlikely]]
      acquire(*storage);
    if (storage->history && !instruction_.ghost &&
        !RaceCheck::isQuiet(access_, *storage->history, group_.ordering))
      run_.races.observe(access_, *storage->history, group_.ordering, word, word);
    return delivered(word, storage->region);
  }

  /// Replaces bytes by a function of them, and gives the old ones.
  template <class Change>
  Word update(Bits pointer, unsigned bytes, Change change) {
    Storage *storage = locate(pointer, bytes);
    if (storage == nullptr) [[unlikely]]
      return Word::of(0, madeUp);
    Region &region = storage->region;
    const Word before = region.read(access_.thread.lane, access_.offset, bytes);
    Word after = change(before);
    after.bits &= lowMask(8 * bytes);
    after.taints &= lowMask(8 * bytes);
    region.write(access_.thread.lane, access_.offset, bytes, after);
    if (region.space() != ir::Space::Private && before.bits != after.bits)
      ++run_.changes;
    if (step_.operation.op == ir::Op::Store) {
      region.hasOwnPointers |= run_.kernel[instruction_.operands[1]].type == ir::Type::Pointer;
      if (after.taints != 0 && region.space() == ir::Space::Global)
        run_.log.noteUse(after.taint(), access_.thread, step_.source);
    }
    // The access comes after what it acquires, and is a part of what it releases.
    if (handsOff_)
      acquire(*storage);
    if (storage->history)
      run_.races.observe(access_, *storage->history, group_.ordering, before, after);
    if (handsOff_)
      group_.ordering.release(access_.thread.lane, instruction_,
                              storage->mailboxes[access_.offset]);
    return delivered(before, region);
  }

  void write(Bits pointer, unsigned bytes, Word word) {
    update(pointer, bytes, [word](Word) { return word; });
  }

private:
  /// Null if the access cannot be made.
  [[gnu::always_inline]] Storage *locate(Bits pointer, unsigned bytes) {
    access_.bytes = static_cast<std::uint8_t>(bytes);
    access_.offset = pointers_.offset(pointer);
    if (!pointers_.hasObject(pointer)) [[unlikely]] {
      missObjects(pointer);
      return nullptr;
    }
    access_.object = pointers_.object(pointer);
    Storage *storage = group_.storage[access_.object];
    if (isAllowed(access_, storage->region)) [[likely]]
      return storage;
    if (instruction_.ghost)
      return nullptr;
    reportOutOfBounds(run_.log, access_, &storage->region);
    const ir::Space space = storage->region.space();
    const bool goesOn =
        space != ir::Space::Private && !(access_.writes && space == ir::Space::Constant);
    return goesOn ? storage : nullptr;
  }

  void missObjects(Bits pointer) {
    access_.object = ir::none;
    if (instruction_.ghost)
      return;
    if (pointers_.isNull(pointer))
      reportOutOfBounds(run_.log, access_, nullptr);
    else if (!access_.invented)
      run_.log.end(RunResult::End::Stopped, "an address lies too far from its object to simulate");
  }

  /// A real run might have written elsewhere, or taken over from another thread.
  void spreadDoubt() {
    if (handsOff_)
      run_.log.doubtWhatFollows();
    if (access_.writes && !std::exchange(hasCastDoubt_, true))
      for (const ir::ObjectId object : run_.program.flow.targets(instruction_.operands[0]))
        group_.storage[object]->region.castDoubt();
  }

  void acquire(Storage &storage) {
    group_.ordering.acquire(access_.thread.lane, instruction_, storage.mailboxes[access_.offset]);
  }

  [[nodiscard]] Word delivered(Word word, const Region &region) const {
    const bool isHostsPointer = step_.operation.type == ir::Type::Pointer &&
                                region.space() >= ir::Space::Global && !region.hasOwnPointers;
    if (access_.invented || isHostsPointer)
      word.taints |= madeUp * Word::eachByte;
    return word;
  }

  Group &group_;
  Run &run_;
  const Step &step_;
  const ir::Instruction &instruction_;
  Register pointerRegister_;
  Pointers pointers_;
  bool handsOff_;
  bool hasCastDoubt_ = false;
  Access access_;
};

void remember(Group &group, Port &port, const Lanes &lanes) {
  if (!group.run.program.recalled.empty())
    for (const Lane lane : lanes)
      port.remember(port.aim(lane));
}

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
  remember(group, port, lanes);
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
  remember(group, port, lanes);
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
