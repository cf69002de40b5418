#pragma once

#include "ir/kernel.h"
#include "launch/job.h"
#include "simulate/bits.h"
#include "simulate/footprint.h"
#include "simulate/registers.h"

#include <map>
#include <optional>

namespace lockstep::simulate {

/// Marks a byte of local or private memory that nothing has written.
inline constexpr Taint unwritten = 4;

inline constexpr Bits leftoverCount = 5;

/// What an uninitialised word holds: a number that is harmless as an index, and differs for places
/// that are neighbours or a power of two apart.
[[nodiscard]] constexpr Bits leftoverAt(Bits place) { return place % leftoverCount; }

/// What an object holds when a launch starts, and how long it is.
class Contents {
public:
  /// `filledAs` is Void for the object's own types. `bound` is what a host gave, or null.
  Contents(const ir::Kernel &owner, ir::ObjectId described, const launch::Launch &launch,
           ir::Type filledAs, const launch::Argument *bound);

  /// What the host gave, or null.
  [[nodiscard]] const launch::Argument *bound() const { return bound_; }
  /// The host passed a null pointer for it.
  [[nodiscard]] bool isNull() const {
    return bound_ != nullptr && bound_->kind == launch::Argument::Kind::Null;
  }

  [[nodiscard]] std::optional<std::uint64_t> bytes() const { return length_; }
  /// Gives the value and the taint of each byte of a range. `copy` is added to the place of each
  /// uninitialised word.
  void read(std::int64_t begin, std::int64_t end, Bits copy, std::uint8_t *values,
            Taint *taints) const;

  /// Up to eight bytes, as a number.
  [[nodiscard]] Bits bitsAt(std::int64_t offset, unsigned bytes) const;

  /// If set, regions note here what is asked of them.
  Footprint *footprint = nullptr;

private:
  void readBound(std::int64_t begin, std::int64_t end, std::uint8_t *values, Taint *taints) const;
  void addCells(const std::vector<launch::Cell> &cells);

  const ir::Kernel &kernel_;
  const launch::Argument *bound_;
  ir::ObjectId object_;
  ir::Type fillType_;
  std::optional<std::uint64_t> length_;
  bool setByHost_ = false;
  launch::Fill fill_;
  std::map<std::int64_t, std::uint8_t> givenBytes_;
};

} // namespace lockstep::simulate
