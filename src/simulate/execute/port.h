#pragma once

#include "simulate/checks/bounds.h"
#include "simulate/group.h"

namespace lockstep::simulate {

/// Makes the reads or the writes of one step, and shows them to the checks.
class Port {
public:
  using Action = Party::Action;

  Port(Group &owner, const Step &made, Action action, std::size_t pointerOperand)
      : group_(owner), run_(owner.run), step_(made), instruction_(run_.kernel[step_.source]),
        pointerRegister_(step_.in[pointerOperand]), pointers_(run_.pointers),
        handsOff_(isAtomic(instruction_) && run_.followsHandOffs()),
        isTraced_(action != Action::Write && run_.options.traced.contains(step_.source)),
        takesNote_(handsOff_ || isTraced_ ||
                   (run_.program.watchesEntries && step_.operation.op != ir::Op::Store)),
        isSurveyed_(run_.options.onTouch ||
                    (run_.options.device && run_.options.device->onAccess)) {
    access_.instruction = step_.source;
    access_.action = isAtomic(instruction_) ? Action::Atomic : action;
    access_.writes = action != Action::Read && action != Action::AsyncRead;
    access_.observes = instruction_.op == ir::Op::Atomic && run_.program.flow.isUsed(step_.source);
  }

  void setCopy(std::uint32_t copy) { access_.copy = copy; }

  /// Says whether the update in hand is only a relaxed read, as a compare-exchange that fails.
  void setRelaxedRead(bool is) { isRelaxedRead_ = is; }

  /// Turns to a lane, and gives its pointer. `doubtful` is for other operands that place the
  /// access.
  [[gnu::always_inline]] Bits aim(Lane lane, bool doubtful = false) {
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
      run_.log.warn(Warning::Kind::Misalignment, access_.thread, step_.source, access_.action,
                    pointers_.hasObject(pointer) ? pointers_.object(pointer) : ir::none,
                    pointers_.offset(pointer));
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
    const std::unique_lock lock = lockIfAtomic(*storage);
    const Word word = storage->region.read(access_.thread.lane, access_.offset, bytes);
    if (takesNote_) [[unlikely]]
      noteRead(*storage);
    if (instruction_.ghost) [[unlikely]]
      return delivered(word, storage->region);
    if (storage->screen)
      screen(*storage->screen);
    else if (run_.isWatching(*storage, access_.object) &&
             !RaceCheck::isQuiet(access_, *storage->history, group_.ordering))
      run_.races.observe(access_, *storage->history, group_.ordering, word, word);
    return delivered(word, storage->region);
  }

  /// Replaces bytes by a function of them, and gives the old ones.
  template <class Change>
  [[gnu::always_inline]] Word update(Bits pointer, unsigned bytes, Change change) {
    Storage *storage = locate(pointer, bytes);
    if (storage == nullptr) [[unlikely]]
      return Word::of(0, madeUp);
    Region &region = storage->region;
    const std::unique_lock lock = lockIfAtomic(*storage);
    const Word before = region.read(access_.thread.lane, access_.offset, bytes);
    Word after = change(before);
    after.bits &= lowMask(8 * bytes);
    after.taints &= lowMask(8 * bytes);
    region.write(access_.thread.lane, access_.offset, bytes, after);
    if (region.space() != ir::Space::Private && before.bits != after.bits)
      ++run_.changes;
    if (step_.operation.op == ir::Op::Store &&
        run_.kernel[instruction_.operands[1]].type == ir::Type::Pointer)
      region.hasOwnPointers.store(true, std::memory_order_relaxed);
    if (after.taints != 0 && region.space() == ir::Space::Global) [[unlikely]]
      noteTaintedWrite(after);
    // The access comes after what it acquires, and is a part of what it releases.
    if (takesNote_)
      noteRead(*storage);
    if (storage->screen)
      screen(*storage->screen);
    else if (run_.isWatching(*storage, access_.object))
      run_.races.observe(access_, *storage->history, group_.ordering, before, after);
    if (handsOff_ && !isRelaxedRead_)
      group_.ordering.release(access_.thread.lane, instruction_,
                              storage->mailboxes[access_.offset]);
    return delivered(before, region);
  }

  [[gnu::always_inline]] void write(Bits pointer, unsigned bytes, Word word) {
    update(pointer, bytes, [word](Word) { return word; });
  }

private:
  [[nodiscard]] std::unique_lock<TurnLock> lockIfAtomic(Storage &storage) const {
    return access_.action == Action::Atomic ? storage.lockForAtomics()
                                            : std::unique_lock<TurnLock>();
  }

  [[gnu::noinline]] void screen(Screen &cells) {
    group_.ordering.intervals().noteAccess(cells.side(), access_.thread.lane);
    if (!group_.visitOf(cells, screenedUse(instruction_, access_.action))
             .admits(access_.thread.lane, access_.offset, access_.bytes))
      run_.suspect(access_.object);
  }

  /// In a `DeviceRun` it matters only if the host gets to see it.
  [[gnu::noinline]] void noteTaintedWrite(Word word) {
    if (!run_.options.device) {
      if (step_.operation.op == ir::Op::Store)
        run_.log.noteUse(word.taint(), access_.thread, step_.source);
    } else if (const auto traced = run_.plan.traced.find(access_.object);
               traced != run_.plan.traced.end() && traced->second >= access_.offset &&
               traced->second < access_.offset + access_.bytes) {
      run_.lastWriters[access_.object] =
          run_.log.party(access_.thread, step_.source, access_.action);
    }
  }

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
    if (isAllowed(access_, storage->region)) [[likely]] {
      if (isSurveyed_) [[unlikely]]
        tellOfAccess(storage->region);
      return storage;
    }
    if (instruction_.ghost)
      return nullptr;
    // With the check off, a stray read does harm only through its value.
    if (run_.options.device && !access_.writes &&
        !run_.options.checks.has(DefectKind::OutOfBounds)) {
      run_.log.noteInvention(step_.source);
      return nullptr;
    }
    reportOutOfBounds(run_.log, access_, &storage->region);
    const ir::Space space = storage->region.space();
    const bool goesOn = storage->region.flat() == nullptr && space != ir::Space::Private &&
                        !(access_.writes && space == ir::Space::Constant);
    return goesOn ? storage : nullptr;
  }

  [[gnu::noinline]] void tellOfAccess(const Region &region) const {
    if (access_.invented || instruction_.ghost)
      return;
    if (access_.object == run_.options.observed)
      run_.options.onTouch({run_.log.party(access_.thread, step_.source, access_.action),
                            access_.offset, access_.bytes,
                            group_.ordering.interval(sideOf(run_.kernel.objects[access_.object]))});
    if (!run_.options.device || region.space() < ir::Space::Global)
      return;
    const auto begin = static_cast<std::uint64_t>(access_.offset);
    const auto &onAccess = run_.options.device->onAccess;
    onAccess(access_.object, {begin, begin + access_.bytes}, access_.writes);
    if (instruction_.op == ir::Op::Atomic)
      onAccess(access_.object, {begin, begin + access_.bytes}, false);
  }

  void missObjects(Bits pointer) {
    access_.object = ir::none;
    if (instruction_.ghost)
      return;
    if (pointers_.isNull(pointer))
      reportOutOfBounds(run_.log, access_, nullptr);
    else if (!access_.invented)
      run_.log.end(RunResult::End::Stopped, "an address lies too far from its object to simulate",
                   run_.log.party(access_.thread, step_.source, access_.action));
  }

  /// A real run might have written elsewhere, or taken over from another thread.
  void spreadDoubt() {
    if (handsOff_)
      run_.log.doubtWhatFollows();
    if (access_.writes && !std::exchange(hasCastDoubt_, true))
      for (const ir::ObjectId object : run_.program.flow.targets(instruction_.operands[0]))
        group_.storage[object]->region.castDoubt();
  }

  [[gnu::noinline]] void noteRead(Storage &storage) {
    // The atomic functions that predate memory orders are relaxed, yet in CUDA's own examples the
    // group that draws the last ticket takes over with no fence.
    if (handsOff_ && isRelaxedRead_)
      group_.ordering.acquire(access_.thread.lane,
                              {.op = ir::Op::Load, .scope = instruction_.scope},
                              storage.mailboxes[access_.offset], false);
    else if (handsOff_)
      group_.ordering.acquire(access_.thread.lane, instruction_, storage.mailboxes[access_.offset],
                              drawsTicket(run_.kernel, instruction_) &&
                                  !run_.program.flow.statesOrders(access_.object));
    if (isTraced_ && run_.log.wantsRead(step_.source, access_.object, access_.offset))
      run_.log.noteRead({access_.object,
                         {access_.offset, access_.bytes,
                          run_.contents[access_.object].bitsAt(access_.offset, access_.bytes)}});
    for (EntryCheck &check : storage.entryChecks)
      if (!check.admits(access_.offset, access_.bytes))
        run_.log.end(RunResult::End::AssumptionFailed, "a precondition on entries is false");
  }

  [[nodiscard]] Word delivered(Word word, const Region &region) const {
    const bool isHostsPointer = step_.operation.type == ir::Type::Pointer &&
                                region.space() >= ir::Space::Global &&
                                !region.hasOwnPointers.load(std::memory_order_relaxed) &&
                                !(word.bits == 0 && run_.options.device);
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
  bool isTraced_;
  /// Whether more than the race check wants to know of reads.
  bool takesNote_;
  bool isSurveyed_;
  bool hasCastDoubt_ = false;
  bool isRelaxedRead_ = false;
  Access access_;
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

inline void transfer(Group &group, Port &writer, Bits to, Port &reader, Bits from, Bits bytes) {
  const Pointers &pointers = group.run.pointers;
  const bool overlaps =
      to > from && to - from < bytes && pointers.object(to) == pointers.object(from);
  forPieces(group, bytes, overlaps, [&](Bits offset, unsigned size) {
    const Word word = reader.read(pointers.moved(from, offset), size);
    writer.write(pointers.moved(to, offset), size, word.copied());
  });
}

} // namespace lockstep::simulate
