#pragma once

#include "simulate/contents.h"
#include "simulate/flat_bytes.h"
#include "simulate/page_table.h"

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <functional>
#include <memory>

namespace lockstep::simulate {

static_assert(std::endian::native == std::endian::little);

/// Up to eight bytes of memory, and a byte of taint for each.
struct Word {
  Bits bits = 0;
  Bits taints = 0;

  static constexpr Bits eachByte = 0x0101010101010101;

  [[nodiscard]] static Word of(Bits bits, Taint taint) {
    return {bits, static_cast<Taint>(taint & ~partlyUninitialised) * eachByte};
  }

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

/// The memory of an object: the grid's one copy, a group's, or those of a group's threads. It is
/// sparse, and has room outside the object too, unless it is made flat.
class Region {
public:
  /// `place` sets what is uninitialised in this copy apart from other copies.
  Region(const ir::Kernel &kernel, ir::ObjectId object, const Contents &initial, Bits place);

  /// For an object of known length. `copies` counts those of a private one, and is otherwise 1.
  /// `isDense` says that most of it will be used.
  void flatten(Lane copies, bool isWritten, bool isDense);
  /// Null if it is sparse.
  [[nodiscard]] FlatBytes *flat() const { return flat_.get(); }
  /// Makes a flat one the copy of another group.
  void renew(Bits place);
  /// From one lane's copy to the next; zero unless it is private.
  [[nodiscard]] std::int64_t laneStride() const { return laneStride_; }

  [[nodiscard]] ir::Space space() const { return addressSpace_; }
  [[nodiscard]] std::optional<std::uint64_t> length() const { return knownLength_; }
  void setLength(std::uint64_t bytes);

  [[nodiscard]] bool holds(std::int64_t offset, unsigned bytes) const {
    return offset >= lowest_ && offset + bytes <= end_;
  }

  /// The lane chooses the copy of a private object, within which the bytes must lie.
  [[nodiscard]] Word read(Lane lane, std::int64_t offset, unsigned bytes) {
    const std::int64_t at = offset + lane * laneStride_;
    if (flat_ != nullptr)
      return readFlat(at, bytes);
    if (withinPage(at) + bytes > pageBytes) [[unlikely]]
      return readAcrossPages(lane, offset, bytes);
    const Page &page = pageAt(at);
    Word word;
    std::memcpy(&word.bits, &page.values[withinPage(at)], sizeof(Bits));
    std::memcpy(&word.taints, &page.taints[withinPage(at)], sizeof(Bits));
    const Bits mask = lowMask(8 * bytes);
    return {word.bits & mask, (word.taints | doubt()) & mask};
  }

  void write(Lane lane, std::int64_t offset, unsigned bytes, Word word);

  /// For global memory.
  void copyOut(std::int64_t offset, std::span<std::byte> out);
  /// The first byte below `end` that has such a taint and counts.
  [[nodiscard]] std::optional<std::int64_t> find(Taint taint, std::int64_t end,
                                                 const std::function<bool(std::int64_t)> &counts);

  /// A made-up value has decided whether or where the object is written, so that no byte of it is
  /// known from here on.
  void castDoubt() { doubt_.store(madeUp * Word::eachByte, std::memory_order_relaxed); }
  [[nodiscard]] bool isInDoubt() const { return doubt() != 0; }

  [[nodiscard]] std::uint64_t touchedBytes() const {
    return flat_ != nullptr ? static_cast<std::uint64_t>(flat_->filledBytes())
                            : pages_.coveredBytes();
  }
  /// What it takes of the host's memory.
  [[nodiscard]] std::uint64_t footprint() const {
    return flat_ != nullptr ? touchedBytes() * flat_->costOfByte() : pages_.footprint();
  }

  /// Whether the kernel has stored a pointer here. Until then, any pointer in it is the host's.
  std::atomic<bool> hasOwnPointers = false;

private:
  /// Padded so that a whole word can be read at the last byte.
  struct Page {
    std::array<std::uint8_t, pageBytes + sizeof(Bits)> values;
    std::array<Taint, pageBytes + sizeof(Bits)> taints;
  };

  Page &pageAt(std::int64_t at) {
    return pages_.at(at, [this](Page &page, std::int64_t first) {
      initialise(first, first + pageBytes, page.values.data(), page.taints.data());
    });
  }
  [[nodiscard]] Bits doubt() const { return doubt_.load(std::memory_order_relaxed); }
  void initialise(std::int64_t first, std::int64_t last, std::uint8_t *values, Taint *taints) const;
  [[nodiscard]] Word readFlat(std::int64_t at, unsigned bytes);
  void writeFlat(std::int64_t at, unsigned bytes, Word word);
  [[nodiscard]] Word readAcrossPages(Lane lane, std::int64_t offset, unsigned bytes);

  const Contents &contents_;
  Bits place_;
  ir::Space addressSpace_;
  std::optional<std::uint64_t> knownLength_;
  std::int64_t lowest_;
  std::int64_t end_;
  std::int64_t laneStride_ = 0;
  std::atomic<Bits> doubt_ = 0;
  PageTable<Page> pages_;
  std::unique_ptr<FlatBytes> flat_;
};

} // namespace lockstep::simulate
