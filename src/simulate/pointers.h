#pragma once

#include "ir/instruction.h"
#include "simulate/bits.h"

#include <bit>
#include <cstddef>

namespace lockstep::simulate {

/// Gives each object an equal share of the 64-bit addresses, with its first byte in the middle, so
/// that a pointer is a plain number that can be stored, compared and cast. Null has the first
/// share.
class Pointers {
public:
  /// Points into no object, and stays so under arithmetic.
  static constexpr Bits lost = Bits{3} << 62;

  explicit Pointers(std::size_t objects)
      : count_(objects), shift_(62 - static_cast<unsigned>(std::bit_width(objects + 1))),
        half_(Bits{1} << (shift_ - 1)) {}

  [[nodiscard]] Bits to(ir::ObjectId object) const { return (Bits{object} + 1) << shift_; }
  [[nodiscard]] bool hasObject(Bits pointer) const { return share(pointer) - 1 < count_; }
  /// True also for a member or an element of what null points to.
  [[nodiscard]] bool isNull(Bits pointer) const { return share(pointer) == 0; }
  [[nodiscard]] ir::ObjectId object(Bits pointer) const {
    return static_cast<ir::ObjectId>(share(pointer) - 1);
  }
  [[nodiscard]] std::int64_t offset(Bits pointer) const { return signExtend(pointer, shift_); }

  [[nodiscard]] Bits moved(Bits pointer, Bits bytes) const {
    return share(pointer + bytes) == share(pointer) ? pointer + bytes : lost;
  }

private:
  [[nodiscard]] Bits share(Bits pointer) const { return (pointer + half_) >> shift_; }

  std::size_t count_;
  unsigned shift_;
  Bits half_;
};

} // namespace lockstep::simulate
