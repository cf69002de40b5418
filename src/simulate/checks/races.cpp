#include "simulate/checks/races.h"

#include "simulate/flow.h"

#include <algorithm>
#include <bit>

namespace lockstep::simulate {
namespace {

using Action = Party::Action;
using ByteSet = History::ByteSet;
using Record = History::Record;

Bits madeUpBytes(Word word) { return word.taints & madeUp * Word::eachByte; }

void noteChange(Record &write, Word before, Word after) {
  const auto bytesOf = [&](Bits bits) -> ByteSet {
    return History::nonZeroBytes(write.partOf(bits)) & write.bytes;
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

/// Of two concurrent writes of one value, either could be the one that makes the change.
void shareChange(const Record &earlier, Record &later) {
  if (!earlier.invented && !earlier.valueIsTainted && !later.valueIsTainted)
    later.changed |= earlier.changed & later.bytes & ~earlier.differsFrom(later);
}

} // namespace

RaceCheck::RaceCheck(const ir::Kernel &checked, const RunOptions &options, const Grid &threads,
                     Lane subGroupSize, const Copies &started, Log &output)
    : kernel_(checked), tolerant_(options.checks.tolerateBenignRaces),
      betweenGroups_(options.checks.racesBetweenGroups), isExact_(options.device.has_value()),
      groupsCommunicate_(isExact_ && (handsOff(kernel_) || kernel_.uses(ir::Op::GridBarrier))),
      grid_(threads), warpSize_(subGroupSize), copies_(started), log_(output), sieve_(kernel_),
      done_(kernel_.objects.size()) {}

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
    if (access.writes)
      noteChange(visit.record, before, after);
    if (isExact_)
      observeExactly(visit);
    else if (access.writes)
      write(visit);
    else
      read(visit);
  }
}

[[gnu::always_inline]] inline RaceCheck::Relation RaceCheck::relationOf(const Record &earlier,
                                                                        const Visit &visit) const {
  const Side side = visit.history.side;
  const Thread thread = visit.access.thread;
  const bool foreign = earlier.thread.group != thread.group;
  if (foreign && !betweenGroups_)
    return Relation::Settled;
  if (earlier.isAsync())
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
  return record.isAsync() && kernel_[record.instruction].op == ir::Op::AsyncCopy;
}

bool RaceCheck::shareAWarp(const Record &a, const Record &b) const {
  return a.thread.group == b.thread.group && a.thread.lane / warpSize_ == b.thread.lane / warpSize_;
}

/// An atomic that sees the effect of another comes after it, fence or no fence. So whoever draws a
/// counter's last ticket may reset it.
bool RaceCheck::isObserved(const Record &earlier, const Visit &visit) const {
  return visit.access.observes && earlier.writes && areAtomicTogether(earlier, visit.record);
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
    if (left == 0 || isObserved(earlier, visit) ||
        (ordered && isCoveredBy(earlier, visit.record))) {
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
    shareChange(earlier, visit.record);
  });
  sweep(cell.reads, visit, [&](const Record &earlier, Relation relation) {
    if (relation >= Relation::Concurrent)
      compare(earlier, visit);
  });
  visit.history.push(cell.writes, visit.record);
}

void RaceCheck::retire(GroupIndex group, const Ordering &ordering) {
  if (!isExact_)
    return;
  sealedFrom_.resize(std::max<std::size_t>(sealedFrom_.size(), group + 1UL), ir::none);
  sealedFrom_[group] = groupsCommunicate_ ? ordering.untoldFrom() : 0;
}

Sieve::Standing RaceCheck::standingOf(const Record &record, Relation relation,
                                      const Visit &visit) const {
  const GroupIndex group = record.thread.group;
  if (record.isAsync() && groupsCommunicate_)
    return Sieve::Standing::Open;
  if (group < sealedFrom_.size() && record.tick >= sealedFrom_[group])
    return Sieve::Standing::Sealed;
  if (group != visit.access.thread.group || relation != Relation::Settled)
    return Sieve::Standing::Open;
  return groupsCommunicate_ && record.tick < visit.ordering.untoldFrom() ? Sieve::Standing::Told
                                                                         : Sieve::Standing::Settled;
}

std::uint32_t RaceCheck::sift(History::Link &list, Visit &visit) {
  History &history = visit.history;
  Record &record = visit.record;
  const bool outlivesGroup = history.side != LocalSide && betweenGroups_;
  std::uint32_t kept = 0;
  sieve_.start(record.thread.group);
  for (History::Link *link = &list; *link != 0;) {
    const Record &earlier = history[*link];
    const Relation relation = relationOf(earlier, visit);
    if (relation >= Relation::Concurrent && (earlier.writes || record.writes))
      compare(earlier, visit);
    if (relation >= Relation::Concurrent && earlier.writes && record.writes) {
      shareChange(earlier, record);
      record.followsAll &= (earlier.bytes & record.bytes) == 0;
    }
    const Sieve::Standing standing = standingOf(earlier, relation, visit);
    const bool isOwn = earlier.thread.group == record.thread.group;
    const bool isOrdered = relation <= Relation::Precedes && (isOwn || betweenGroups_);
    const bool isOver = !outlivesGroup && (isOwn ? relation == Relation::Settled
                                                 : standing == Sieve::Standing::Sealed);
    if (isOver || isObserved(earlier, visit) || (isOrdered && sieve_.supersedes(record, earlier)) ||
        sieve_.isRedundant(earlier, standing)) {
      history.unlink(*link);
    } else {
      ++kept;
      link = &history[*link].next;
    }
  }
  return kept;
}

/// Whatever is concurrent with the access is so with one of two such others, and has met it.
const Record *RaceCheck::twinOf(History::Link list, const Visit &visit) const {
  History &history = visit.history;
  const Record &record = visit.record;
  if (list == 0 || history[list].next == 0 || history.hasCopies || visit.access.observes ||
      kernel_[record.instruction].anyLane ||
      (record.action == Action::Atomic && kernel_[record.instruction].scope <= ir::Scope::Warp))
    return nullptr;
  const auto isAlike = [&](const Record &other) {
    return other.instruction == record.instruction && other.thread.group == record.thread.group &&
           other.tick == record.tick && isCoveredBy(record, other) &&
           (other.mayChange || !record.mayChange) &&
           visit.ordering.knowsAsMuch(history.side, record.thread.lane, other.thread.lane);
  };
  const Record &first = history[list];
  const Record &second = history[first.next];
  if (first.thread == second.thread || !isAlike(first) || !isAlike(second))
    return nullptr;
  return first.thread == record.thread ? &second : &first;
}

void RaceCheck::observeExactly(Visit &visit) {
  constexpr std::uint32_t leastCredit = 4;
  History &history = visit.history;
  Record &record = visit.record;
  History::Cell &cell = history.cellAt(visit.cellOffset);
  History::Link &own = record.writes ? cell.writes : cell.reads;
  std::uint32_t &credit = cell.quietInterval;
  history.hasCopies |= record.isAsync();

  const Record *twin = twinOf(own, visit);
  if (twin != nullptr && record.writes)
    shareChange(*twin, record);
  const bool isWide =
      record.action == Action::Atomic && reachesAll(kernel_[record.instruction].scope);
  const auto hasOnlyAtomics = [&](History::Link list) {
    return list == 0 || history[list].endsInAtomics;
  };
  const auto mayRace = [&](History::Link list) {
    return twin == nullptr && !(isWide && hasOnlyAtomics(list));
  };
  const bool siftsWrites = credit == 0 || visit.access.observes || mayRace(cell.writes);
  const bool siftsReads = credit == 0 || (record.writes && mayRace(cell.reads));
  record.followsAll = siftsWrites;
  std::uint32_t kept = siftsWrites ? sift(cell.writes, visit) : 0;
  kept += siftsReads ? sift(cell.reads, visit) : 0;
  credit = credit == 0 ? std::max(kept, leastCredit) : credit - 1;
  record.endsInAtomics = isWide && hasOnlyAtomics(own);
  history.push(own, record);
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
      harmed = mayHarm ? 0 : earlier.differsFrom(later);
    } else {
      const Record &writer = earlier.writes ? earlier : later;
      mayHarm = writer.mayChange;
      harmed = writer.changed & bytes;
    }
    if (harmed == 0 && !mayHarm)
      return log_.noteTolerated(earlier.instruction, later.instruction);
    invented |= harmed == 0;
  }
  if (isExact_ && !invented)
    done_[visit.access.object] = 1;
  if (log_.isNews(DefectKind::Race, earlier.instruction, later.instruction, invented))
    log_.report({.kind = DefectKind::Race,
                 .cause = earlier.isAsync() && copies_.isPending(earlier.tick)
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
