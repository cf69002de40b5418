#pragma once

#include "simulate/contents.h"
#include "simulate/page_table.h"

#include <array>
#include <bit>
#include <cstring>

namespace lockstep::simulate {

static_assert(std::endian::native == std::endian::little);

/// Up to eight bytes of memory, and a byte of taint for each.
struct Word {
  Bits bits = 0;
  Bits taints = 0;

  static constexpr Bits eachByte = 0x0101010101010101;

  [[nodiscard]] static Word of(Bits bits, Taint taint) { return {bits, taint * eachByte}; }

  /// As a copy of the bytes has them: written, though with what was uninitialised.
  [[nodiscard]] Word copied() const {
    const Bits fresh = taints & (unwritten * eachByte);
    return {bits, (taints ^ fresh) | fresh / unwritten * uninitialised};
  }

  [[nodiscard]] Taint taint() const {
    if (taints == 0)
      return 0;
    Bits all = copied().taints;
    for (unsigned shift = 32; shift >= 8; shift /= 2)
      all |= all >> shift;
    return static_cast<Taint>(all);
  }
};

/// The sparse memory of an object: the grid's one copy, a group's, or those of a group's threads.
class Region {
public:
  /// `place` sets what is uninitialised in this copy apart from other copies.
  Region(const ir::Kernel &kernel, ir::ObjectId object, const Contents &initial, Bits place);

  [[nodiscard]] ir::Space space() const { return addressSpace_; }
  [[nodiscard]] std::optional<std::uint64_t> length() const { return knownLength_; }
  void setLength(std::uint64_t bytes);

  [[nodiscard]] bool holds(std::int64_t offset, unsigned bytes) const {
    return offset >= lowest_ && offset + bytes <= end_;
  }

  /// The lane chooses the copy of a private object, within which the bytes must lie.
  [[nodiscard]] Word read(Lane lane, std::int64_t offset, unsigned bytes) {
    const std::int64_t at = offset + lane * laneStride_;
    if (withinPage(at) + bytes > pageBytes) [[unlikely]]
      return readAcrossPages(lane, offset, bytes);
    const Page &page = pageAt(at);
    Word word;
    std::memcpy(&word.bits, &page.values[withinPage(at)], sizeof(Bits));
    std::memcpy(&word.taints, &page.taints[withinPage(at)], sizeof(Bits));
    const Bits mask = lowMask(8 * bytes);
    return {word.bits & mask, (word.taints | doubt_) & mask};
  }

  void write(Lane lane, std::int64_t offset, unsigned bytes, Word word);

  /// A made-up value has decided whether or where the object is written, so that no byte of it is
  /// known from here on.
  void castDoubt() { doubt_ = madeUp * Word::eachByte; }

  [[nodiscard]] std::uint64_t touchedBytes() const { return pages_.coveredBytes(); }

  /// Whether the kernel has stored a pointer here. Until then, any pointer in it is the host's.
  bool hasOwnPointers = false;

private:
  /// Padded so that a whole word can be read at the last byte.
  struct Page {
    std::array<std::uint8_t, pageBytes + sizeof(Bits)> values;
    std::array<Taint, pageBytes + sizeof(Bits)> taints;
  };

  Page &pageAt(std::int64_t at) {
    return pages_.at(at, [this](Page &page, std::int64_t first) { initialise(page, first); });
  }
  void initialise(Page &page, std::int64_t first) const;
  [[nodiscard]] Word readAcrossPages(Lane lane, std::int64_t offset, unsigned bytes);

  const Contents &contents_;
  Bits place_;
  ir::Space addressSpace_;
  std::optional<std::uint64_t> knownLength_;
  std::int64_t lowest_;
  std::int64_t end_;
  std::int64_t laneStride_ = 0;
  Bits doubt_ = 0;
  PageTable<Page> pages_;
};

} // namespace lockstep::simulate
