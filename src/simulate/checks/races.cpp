#include "simulate/checks/races.h"

#include <algorithm>
#include <bit>

namespace lockstep::simulate {
namespace {

using Action = Party::Action;
using ByteSet = History::ByteSet;
using Record = History::Record;

bool isAsync(const Record &record) {
  return record.action == Action::AsyncRead || record.action == Action::AsyncWrite;
}

/// The part of a value that falls in a cell.
std::uint32_t partOf(Bits value, int skew) {
  return static_cast<std::uint32_t>(skew >= 0 ? value >> 8 * skew : value << 8 * -skew);
}

ByteSet nonZeroBytes(std::uint32_t part) {
  unsigned set = 0;
  for (unsigned byte = 0; byte < History::cellBytes; ++byte)
    set |= (part >> 8 * byte & 0xff) != 0 ? 1U << byte : 0;
  return static_cast<ByteSet>(set);
}

ByteSet differingBytes(const Record &a, const Record &b) {
  return nonZeroBytes(partOf(a.value, a.skew) ^ partOf(b.value, b.skew)) & a.bytes & b.bytes;
}

/// Whether all that would race with `earlier` would race with an access that follows it.
bool isCoveredBy(const Record &earlier, const Record &later) {
  if (earlier.action != later.action || earlier.writes != later.writes ||
      (earlier.bytes & ~later.bytes) != 0 || (later.invented && !earlier.invented))
    return false;
  if (earlier.action == Action::Atomic)
    return earlier.instruction == later.instruction;
  return !earlier.writes ||
         (differingBytes(earlier, later) == 0 && (earlier.changed & ~later.changed) == 0 &&
          earlier.valueIsTainted == later.valueIsTainted);
}

Bits madeUpBytes(Word word) { return word.taints & madeUp * Word::eachByte; }

void noteChange(Record &write, Word before, Word after) {
  const auto bytesOf = [&](Bits bits) -> ByteSet {
    return nonZeroBytes(partOf(bits, write.skew)) & write.bytes;
  };
  const ByteSet unknown = bytesOf(madeUpBytes(before) | madeUpBytes(after));
  // Whatever a first write stores, the cell could have held something else, unless the write may
  // be putting back what was there.
  const bool restores =
      before.bits == after.bits && (after.taints & uninitialised * Word::eachByte) != 0;
  const ByteSet fresh =
      bytesOf(before.taints & unwritten * Word::eachByte) & ~bytesOf(madeUpBytes(before));
  write.changed = (bytesOf(before.bits ^ after.bits) & ~unknown) | (restores ? 0 : fresh);
  write.mayChange = bytesOf(before.taints | after.taints) != 0;
  write.valueIsTainted = bytesOf(madeUpBytes(after)) != 0;
}

} // namespace

RaceCheck::RaceCheck(const ir::Kernel &checked, const Checks &checks, const Grid &threads,
                     Lane subGroupSize, const Copies &started, Log &output)
    : kernel_(checked), tolerant_(checks.tolerateBenignRaces),
      betweenGroups_(checks.racesBetweenGroups), grid_(threads), warpSize_(subGroupSize),
      copies_(started), log_(output) {}

void RaceCheck::observe(const Access &access, History &history, const Ordering &ordering,
                        Word before, Word after) {
  const int lead = static_cast<int>(withinPage(access.offset) % History::cellBytes);
  for (int skew = -lead; std::cmp_less(skew, access.bytes); skew += History::cellBytes) {
    const unsigned bytes = (1U << access.bytes) - 1;
    Visit visit = {access, history, ordering, access.offset + skew,
                   Record{.value = after.bits,
                          .thread = access.thread,
                          .tick = access.copy == ir::none ? ordering.now() : access.copy,
                          .instruction = access.instruction,
                          .skew = static_cast<std::int8_t>(skew),
                          .action = access.action,
                          .bytes = static_cast<ByteSet>(
                              (skew >= 0 ? bytes >> skew : bytes << -skew) & History::wholeCell),
                          .writes = access.writes,
                          .invented = access.invented,
                          .valueIsTainted = madeUpBytes(after) != 0}};
    if (access.writes) {
      noteChange(visit.record, before, after);
      write(visit);
    } else {
      read(visit);
    }
  }
}

[[gnu::always_inline]] inline RaceCheck::Relation RaceCheck::relationOf(const Record &earlier,
                                                                        const Visit &visit) const {
  const Side side = visit.history.side;
  const Thread thread = visit.access.thread;
  const bool foreign = earlier.thread.group != thread.group;
  if (foreign && !betweenGroups_)
    return Relation::Settled;
  if (isAsync(earlier))
    return relationOfCopy(earlier, visit);
  if (visit.ordering.isSettled(side, earlier.thread, earlier.tick))
    return Relation::Settled;
  // Any thread may be the one that starts a group's copy, so take one that did not make the access.
  const bool forGroup = isGroupsCopy(visit.record) && !foreign;
  const Lane lane =
      forGroup ? (earlier.thread.lane == 0 ? grid_.sizeOf(thread.group) - 1 : 0) : thread.lane;
  if (visit.ordering.precedes(side, earlier.thread, earlier.tick, lane))
    return Relation::Precedes;
  return foreign ? Relation::Foreign : Relation::Concurrent;
}

RaceCheck::Relation RaceCheck::relationOfCopy(const Record &earlier, const Visit &visit) const {
  const Side side = visit.history.side;
  const Ordering &ordering = visit.ordering;
  const Thread thread = visit.access.thread;
  const bool foreign = earlier.thread.group != thread.group;
  const Tick end = copies_.endOf(earlier.tick);
  const bool ofGroup = isGroupsCopy(earlier);
  if (ofGroup ? end != ir::none && !foreign : ordering.isSettled(side, earlier.thread, end))
    return Relation::Settled;
  // A copy does not race with itself.
  if (earlier.tick == visit.access.copy ||
      (ofGroup ? ordering.hasSeen(side, earlier.thread.group, end, thread.lane)
               : copies_.precedes(earlier.tick, earlier.thread, ordering, side, thread)))
    return Relation::Precedes;
  return foreign ? Relation::Foreign : Relation::Concurrent;
}

bool RaceCheck::isGroupsCopy(const Record &record) const {
  return isAsync(record) && kernel_[record.instruction].op == ir::Op::AsyncCopy;
}

bool RaceCheck::shareAWarp(const Record &a, const Record &b) const {
  return a.thread.group == b.thread.group && a.thread.lane / warpSize_ == b.thread.lane / warpSize_;
}

template <class Inspect>
void RaceCheck::sweep(History::Link &list, const Visit &visit, Inspect inspect) {
  History &history = visit.history;
  const bool outlivesGroup = history.side != LocalSide && betweenGroups_;
  const unsigned many = isThorough() ? 1024 : 2;
  const unsigned few = isThorough() ? 16 : 2;
  // By relation, so that accesses of one kind do not crowd out those of another.
  std::array<unsigned, 4> room = {outlivesGroup ? few : 0, many, many, few};
  for (History::Link *link = &list; *link != 0;) {
    ++effort_;
    Record &earlier = history[*link];
    const Relation relation = relationOf(earlier, visit);
    const bool ordered = relation <= Relation::Precedes;
    inspect(earlier, relation);
    unsigned &left = room[std::to_underlying(relation)];
    // An atomic that sees the effect of another comes after it, fence or no fence. So whoever
    // draws a counter's last ticket may reset it.
    const bool isObserved =
        visit.access.observes && earlier.writes && areAtomicTogether(earlier, visit.record);
    if (left == 0 || isObserved || (ordered && isCoveredBy(earlier, visit.record))) {
      history.unlink(*link);
    } else {
      --left;
      link = &earlier.next;
    }
  }
}

void RaceCheck::read(Visit &visit) {
  History &history = visit.history;
  History::Cell &cell = history.cellAt(visit.cellOffset);
  bool writesAreSettled = true;
  sweep(cell.writes, visit, [&](const Record &earlier, Relation relation) {
    writesAreSettled &= relation == Relation::Settled;
    if (relation >= Relation::Concurrent)
      compare(earlier, visit);
  });

  const auto isTypical = [](const Record &record) {
    return record.action == Action::Read && record.bytes == History::wholeCell && !record.invented;
  };
  if (isThorough()) {
    // Reads never race with each other, so the next write can do the tidying.
    effort_ += 8;
  } else {
    bool hasOtherReader = false;
    sweep(cell.reads, visit, [&](const Record &earlier, Relation relation) {
      hasOtherReader |= relation == Relation::Concurrent && isTypical(earlier);
    });
    // Whoever writes next is not both of two readers.
    if (writesAreSettled && hasOtherReader && isTypical(visit.record)) {
      cell.quietGroup = visit.access.thread.group;
      cell.quietInterval = visit.ordering.interval(history.side);
    }
  }
  history.push(cell.reads, visit.record);
}

void RaceCheck::write(Visit &visit) {
  History::Cell &cell = visit.history.cellAt(visit.cellOffset);
  cell.quietGroup = ir::none;
  sweep(cell.writes, visit, [&](const Record &earlier, Relation relation) {
    if (relation < Relation::Concurrent)
      return;
    compare(earlier, visit);
    // Of two concurrent writes of one value, either could be the one that makes the change.
    Record &record = visit.record;
    if (!earlier.invented && !earlier.valueIsTainted && !record.valueIsTainted)
      record.changed |= earlier.changed & record.bytes & ~differingBytes(earlier, record);
  });
  sweep(cell.reads, visit, [&](const Record &earlier, Relation relation) {
    if (relation >= Relation::Concurrent)
      compare(earlier, visit);
  });
  visit.history.push(cell.writes, visit.record);
}

bool RaceCheck::areAtomicTogether(const Record &a, const Record &b) const {
  if (a.action != Action::Atomic || b.action != Action::Atomic)
    return false;
  const auto reaches = [&](const Record &record) {
    switch (kernel_[record.instruction].scope) {
    case ir::Scope::Thread: return false;
    case ir::Scope::Warp: return shareAWarp(a, b);
    case ir::Scope::Group: return a.thread.group == b.thread.group;
    default: return true;
    }
  };
  return reaches(a) && reaches(b);
}

void RaceCheck::compare(const Record &earlier, const Visit &visit) {
  const Record &later = visit.record;
  const ByteSet bytes = earlier.bytes & later.bytes;
  if (bytes == 0 || areAtomicTogether(earlier, later))
    return;
  // Which lane makes which part of a matrix instruction is open, and the warp waits for them all.
  if (kernel_[earlier.instruction].anyLane && kernel_[later.instruction].anyLane &&
      shareAWarp(earlier, later))
    return;
  bool invented = earlier.invented || later.invented;
  if (tolerant_ && earlier.action != Action::Atomic && later.action != Action::Atomic) {
    ByteSet harmed = 0;
    bool mayHarm = false;
    if (earlier.writes && later.writes) {
      mayHarm = earlier.valueIsTainted || later.valueIsTainted;
      harmed = mayHarm ? 0 : differingBytes(earlier, later);
    } else {
      const Record &writer = earlier.writes ? earlier : later;
      mayHarm = writer.mayChange;
      harmed = writer.changed & bytes;
    }
    if (harmed == 0 && !mayHarm)
      return log_.noteTolerated(earlier.instruction, later.instruction);
    invented |= harmed == 0;
  }
  if (log_.isNews(DefectKind::Race, earlier.instruction, later.instruction, invented))
    log_.report({.kind = DefectKind::Race,
                 .cause = isAsync(earlier) && copies_.isPending(earlier.tick)
                              ? Finding::Cause::PendingCopy
                              : Finding::Cause::Plain,
                 .parties = {partyOf(earlier, later), partyOf(later, earlier)},
                 .object = visit.access.object,
                 .byteOffset = visit.cellOffset + std::countr_zero(bytes),
                 .invented = invented});
}

Party RaceCheck::partyOf(const Record &record, const Record &other) const {
  Thread thread = record.thread;
  if (isGroupsCopy(record) && thread == other.thread)
    thread.lane = grid_.sizeOf(thread.group) - 1;
  Party party = log_.party(thread, record.instruction, record.action);
  const ir::Op op = kernel_[record.instruction].op;
  if ((op == ir::Op::Load || op == ir::Op::Store) && !record.valueIsTainted)
    party.value = record.value;
  return party;
}

} // namespace lockstep::simulate
