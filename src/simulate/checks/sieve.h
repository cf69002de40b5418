#pragma once

#include "simulate/checks/history.h"

#include <vector>

namespace lockstep::simulate {

/// Whether all that would race with `earlier` would race with `later`, if it is concurrent with it.
[[nodiscard]] bool isCoveredBy(const History::Record &earlier, const History::Record &later);

/// Is shown one cell's records, the latest first, and picks out those that can be forgotten with no
/// race lost: whatever races with one of them races with one that stays.
class Sieve {
public:
  using Record = History::Record;

  /// What is known of how all later accesses will stand to a record.
  enum class Standing : std::uint8_t {
    Open,
    /// It precedes all that the present group will do.
    Told,
    /// The same, and no other group can have been told of it yet.
    Settled,
    /// Its group has ended without telling of it, so it precedes nothing.
    Sealed,
  };

  explicit Sieve(const ir::Kernel &checked) : kernel_(checked) {}

  void start(GroupIndex present);
  [[nodiscard]] bool isRedundant(const Record &record, Standing standing);
  /// For an access that comes after the record.
  [[nodiscard]] bool supersedes(const Record &access, const Record &record) const;

private:
  [[nodiscard]] bool isCovered(const Record &record, const std::vector<Record> &kept) const;
  [[nodiscard]] bool isOverwritten(const Record &write) const;
  void noteOverwrite(const Record &write);

  const ir::Kernel &kernel_;
  GroupIndex group_ = 0;
  std::vector<Record> sealed_;
  std::vector<Record> settled_;
  /// By lane of the present group, and the lanes that have any.
  std::vector<std::vector<Record>> own_;
  std::vector<Lane> owners_;

  /// Sums up the writes seen that came after all the earlier ones to their bytes.
  struct Overwrites {
    std::uint32_t value = 0;
    History::ByteSet bytes = 0;
    /// Those that got two different values.
    History::ByteSet varied = 0;
    History::ByteSet changed = 0;
  };
  Overwrites overwrites_;
};

} // namespace lockstep::simulate
