#pragma once

#include "ir/kernel.h"

#include <cstdint>
#include <string>

namespace lockstep::ir {

/// The bits of a value typed for a parameter. Throws InputError if it is not one of that type.
[[nodiscard]] std::uint64_t parseScalar(const std::string &text, const Parameter &parameter);
[[nodiscard]] std::string formatScalar(std::uint64_t bits, Type type, bool isSigned);
/// The bits of the nearest value of a floating-point type.
[[nodiscard]] std::uint64_t floatBits(double value, Type type);

} // namespace lockstep::ir
