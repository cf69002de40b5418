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
  };

  /// Its lists have the latest access first.
  struct Cell {
    Link reads = 0;
    Link writes = 0;
    /// The group and barrier interval in which one more read would neither race nor be worth
    /// keeping.
    GroupIndex quietGroup = ir::none;
    Tick quietInterval = 0;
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

  Side side;

private:
  using Page = std::array<Cell, pageBytes / cellBytes>;

  PageTable<Page> cells_;
  std::vector<Record> records_;
  Link unused_ = 0;
};

} // namespace lockstep::simulate
