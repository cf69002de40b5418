#pragma once

#include "ir/kernel.h"

#include <cstdint>
#include <optional>
#include <span>

namespace lockstep::simulate {

/// The zero-extended bits of an instruction's value, given those of its operands. Signed overflow
/// wraps. Gives nothing for what is not a function of its operands alone (ids, memory, pointers),
/// or may differ between devices (transcendental functions, division by zero, the bits of a NaN).
[[nodiscard]] std::optional<std::uint64_t> evaluate(const ir::Kernel &kernel,
                                                    const ir::Instruction &instruction,
                                                    std::span<const std::uint64_t> operandBits);

} // namespace lockstep::simulate
