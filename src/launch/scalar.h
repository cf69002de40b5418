#pragma once

#include "launch/job.h"
#include "support/error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::launch {

enum class Scalar : std::uint8_t {
  Bool,
  Char,
  UChar,
  Short,
  UShort,
  Int,
  UInt,
  Long,
  ULong,
  Half,
  BFloat16,
  Float,
  Double,
};

/// A scalar as memory holds it, with zeros above.
using Bits = std::uint64_t;

[[nodiscard]] unsigned bytesOf(Scalar scalar);
[[nodiscard]] bool isReal(Scalar scalar);
[[nodiscard]] bool isSigned(Scalar scalar);
/// The binary digits of a floating-point type, with the one that is not stored.
[[nodiscard]] int precisionOf(Scalar scalar);
/// The type of the start and the step of a range: double or long.
[[nodiscard]] Scalar rangeScalarOf(Scalar scalar);

[[nodiscard]] Bits maskOf(Scalar scalar);
/// Copies the sign of a signed integer into all 64 bits.
[[nodiscard]] Bits extended(Bits bits, Scalar scalar);
[[nodiscard]] double realOf(Bits bits, Scalar scalar);
/// Rounds to the nearest value of a floating-point type.
[[nodiscard]] Bits bitsOf(double value, Scalar scalar);

/// A number that its type cannot hold.
class Misfit : public InputError {
public:
  Misfit(const std::string &message, Bits cast) : InputError(message), bits(cast) {}

  /// What a cast makes of it.
  Bits bits;
};

/// Throws InputError, which says what the type would take.
[[nodiscard]] Bits parseScalar(std::string_view text, Scalar scalar);
/// Text that parses to the same bits.
[[nodiscard]] std::string textOf(Bits bits, Scalar scalar);

/// A scalar or a vector.
struct Type {
  Scalar scalar = Scalar::Int;
  unsigned lanes = 1;

  /// OpenCL pads a vector of three to four, and CUDA does not.
  [[nodiscard]] unsigned storedLanes(Api api) const {
    return lanes == 3 && api == Api::OpenCL ? 4 : lanes;
  }
  [[nodiscard]] unsigned bytes(Api api) const { return storedLanes(api) * bytesOf(scalar); }
  [[nodiscard]] unsigned alignment(Api api) const;
  [[nodiscard]] std::string name() const;

  friend bool operator==(const Type &, const Type &) = default;
};

/// "[8][8]"
[[nodiscard]] std::string shapeText(const std::vector<std::uint64_t> &shape);
[[nodiscard]] std::optional<Type> typeNamed(std::string_view name);
[[nodiscard]] std::vector<std::string_view> scalarNames();

} // namespace lockstep::launch
