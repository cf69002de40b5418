#pragma once

#include "simulate/clock.h"
#include "simulate/ordering.h"
#include "simulate/page_table.h"
#include "simulate/simulator.h"

#include <array>
#include <utility>
#include <vector>

namespace lockstep::simulate {

/// The earlier accesses to one copy of an object, kept for each cell of four bytes.
class History {
public:
  static constexpr unsigned cellBytes = 4;
  /// A bit for each byte of a cell.
  using ByteSet = std::uint8_t;
  static constexpr ByteSet wholeCell = (1U << cellBytes) - 1;
  /// The index of a record; zero ends a list.
  using Link = std::uint32_t;

  [[nodiscard]] static ByteSet nonZeroBytes(std::uint32_t part) {
    unsigned set = 0;
    for (unsigned byte = 0; byte < cellBytes; ++byte)
      set |= (part >> 8 * byte & 0xff) != 0 ? 1U << byte : 0;
    return static_cast<ByteSet>(set);
  }

  struct Record {
    /// The whole value, of which the cell may hold a part.
    Bits value = 0;
    Thread thread;
    /// For an asynchronous copy, its number.
    Tick tick = 0;
    ir::ValueId instruction = ir::none;
    Link next = 0;
    /// Where the cell starts within the value.
    std::int8_t skew = 0;
    Party::Action action = Party::Action::Read;
    ByteSet bytes : cellBytes = 0;
    /// The bytes that a write is known to change.
    ByteSet changed : cellBytes = 0;
    bool writes : 1 = false;
    bool invented : 1 = false;
    bool valueIsTainted : 1 = false;
    /// Whether a write changes the cell depends on a made-up value.
    bool mayChange : 1 = false;
    /// It came after all the earlier writes to its bytes.
    bool followsAll : 1 = false;
    /// It and the rest of its list are atomics for the whole launch.
    bool endsInAtomics : 1 = false;

    [[nodiscard]] bool isAsync() const {
      return action == Party::Action::AsyncRead || action == Party::Action::AsyncWrite;
    }
    /// The part of a value at the same place that falls in the cell.
    [[nodiscard]] std::uint32_t partOf(Bits whole) const {
      return static_cast<std::uint32_t>(skew >= 0 ? whole >> 8 * skew : whole << 8 * -skew);
    }
    [[nodiscard]] std::uint32_t part() const { return partOf(value); }
    [[nodiscard]] ByteSet differsFrom(const Record &other) const {
      return nonZeroBytes(part() ^ other.part()) & bytes & other.bytes;
    }
  };

  /// Its lists have the latest access first.
  struct Cell {
    Link reads = 0;
    Link writes = 0;
    /// The group and barrier interval in which one more read would neither race nor be worth
    /// keeping.
    GroupIndex quietGroup = ir::none;
    /// A `DeviceRun` has no quiet cells. There this is instead how many records may
    /// be added before the lists are sifted.
    std::uint32_t quietInterval = 0;
  };

  explicit History(Side of) : side(of), records_(1) {}

  Cell &cellAt(std::int64_t offset) {
    return cells_.at(offset, [](Page &, std::int64_t) {})[withinPage(offset) / cellBytes];
  }
  Record &operator[](Link link) { return records_[link]; }

  void push(Link &list, Record record) {
    record.next = list;
    if (unused_ == 0) {
      list = static_cast<Link>(records_.size());
      records_.push_back(record);
    } else {
      list = std::exchange(unused_, records_[unused_].next);
      records_[list] = record;
    }
  }

  /// Drops the record that a link refers to, and makes it refer to the next.
  void unlink(Link &link) {
    const Link dropped = std::exchange(link, records_[link].next);
    records_[dropped].next = std::exchange(unused_, dropped);
  }

  [[nodiscard]] std::uint64_t footprint() const {
    return cells_.footprint() + records_.size() * sizeof(Record);
  }

  Side side;
  bool hasCopies = false;

private:
  using Page = std::array<Cell, pageBytes / cellBytes>;

  PageTable<Page> cells_;
  std::vector<Record> records_;
  Link unused_ = 0;
};

} // namespace lockstep::simulate
