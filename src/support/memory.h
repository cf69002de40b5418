#pragma once

#include <cstdint>

namespace lockstep {

/// The machine's memory, or less where a container or a batch job limits this process.
[[nodiscard]] std::uint64_t usableBytes();

/// What this process, or the one with this id, holds in memory. Zero where the system does not
/// tell.
[[nodiscard]] std::uint64_t residentBytes(int process = 0);

} // namespace lockstep
