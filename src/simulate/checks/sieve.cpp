#include "simulate/checks/sieve.h"

#include "simulate/flow.h"

#include <algorithm>

namespace lockstep::simulate {
namespace {

using Action = Party::Action;
using Record = History::Record;

/// A list with more kinds of record than this is left longer than it need be.
constexpr std::size_t mostKinds = 32;

bool isPlainWrite(const Record &record) {
  return record.action == Action::Write && !record.invented && !record.valueIsTainted;
}

void keep(std::vector<Record> &kept, const Record &record) {
  if (kept.size() < mostKinds)
    kept.push_back(record);
}

} // namespace

bool isCoveredBy(const Record &earlier, const Record &later) {
  if (earlier.action != later.action || earlier.writes != later.writes ||
      (earlier.bytes & ~later.bytes) != 0 || (later.invented && !earlier.invented))
    return false;
  if (earlier.action == Action::Atomic)
    return earlier.instruction == later.instruction;
  return !earlier.writes ||
         (earlier.differsFrom(later) == 0 && (earlier.changed & ~later.changed) == 0 &&
          earlier.valueIsTainted == later.valueIsTainted);
}

void Sieve::start(GroupIndex present) {
  group_ = present;
  sealed_.clear();
  settled_.clear();
  for (const Lane lane : owners_)
    own_[lane].clear();
  owners_.clear();
  overwrites_ = {};
}

bool Sieve::isCovered(const Record &record, const std::vector<Record> &kept) const {
  return std::ranges::any_of(kept, [&](const Record &other) {
    return isCoveredBy(record, other) &&
           (kernel_[record.instruction].anyLane || !kernel_[other.instruction].anyLane);
  });
}

bool Sieve::supersedes(const Record &access, const Record &record) const {
  // Whom these two kinds race with depends on where the thread is.
  const ir::Instruction &instruction = kernel_[access.instruction];
  if (instruction.anyLane || (access.action == Action::Atomic && !reachesAll(instruction.scope)))
    return access.thread == record.thread && access.instruction == record.instruction &&
           isCoveredBy(record, access);
  return isCoveredBy(record, access);
}

/// What is concurrent with the write is so with those that overwrote it. A write then differs from
/// one of them wherever it differs from this, and a read sees one of them make the same change.
bool Sieve::isOverwritten(const Record &write) const {
  const auto &[value, bytes, varied, changed] = overwrites_;
  const unsigned equal = bytes & ~History::nonZeroBytes(write.part() ^ value);
  return write.action == Action::Write && (write.bytes & ~(equal | varied)) == 0 &&
         (write.changed & ~changed) == 0;
}

void Sieve::noteOverwrite(const Record &write) {
  auto &[value, bytes, varied, changed] = overwrites_;
  varied |= History::nonZeroBytes(write.part() ^ value) & bytes & write.bytes;
  for (unsigned byte = 0; byte < History::cellBytes; ++byte)
    if (((write.bytes & ~bytes) >> byte & 1) != 0)
      value |= write.part() & 0xffU << 8 * byte;
  bytes |= write.bytes;
  changed |= write.changed;
}

bool Sieve::isRedundant(const Record &record, Standing standing) {
  if (isCovered(record, sealed_) || isOverwritten(record) ||
      ((standing == Standing::Told || standing == Standing::Settled) &&
       isCovered(record, settled_)))
    return true;
  if (standing == Standing::Sealed) {
    keep(sealed_, record);
  } else if (standing == Standing::Settled) {
    keep(settled_, record);
  } else if (record.thread.group == group_ && !record.isAsync()) {
    const Lane lane = record.thread.lane;
    own_.resize(std::max<std::size_t>(own_.size(), lane + 1));
    if (isCovered(record, own_[lane]))
      return true;
    if (own_[lane].empty())
      owners_.push_back(lane);
    keep(own_[lane], record);
  }
  if (record.followsAll && isPlainWrite(record) && !kernel_[record.instruction].anyLane)
    noteOverwrite(record);
  return false;
}

} // namespace lockstep::simulate
