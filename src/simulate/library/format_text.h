#pragma once

#include "ir/kernel.h"
#include "simulate/bits.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::simulate {

/// The greatest width or precision of a conversion.
inline constexpr int maxFieldWidth = 4096;

/// A scalar or a vector that is given to printf.
struct PrintedValue {
  ir::Type type = ir::Type::I32;
  std::vector<Bits> lanes;
  /// The simulator did not make it up.
  bool isKnown = true;
};

/// Gives the text at an address, but no more bytes than asked for; nothing if it is not known.
using StringReader = std::function<std::optional<std::string>(Bits pointer, std::size_t bytes)>;

/// What printf writes, cut short once it passes `limit` bytes. A conversion whose result the
/// language leaves undefined is written as `<%d: why>`.
[[nodiscard]] std::string formatText(std::string_view format, std::span<const PrintedValue> values,
                                     ir::Language language, const StringReader &stringAt,
                                     std::size_t limit);

} // namespace lockstep::simulate
