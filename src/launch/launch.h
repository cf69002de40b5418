#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::launch {

using Dim3 = std::array<std::uint64_t, 3>;
/// Sizes of which any may be left open.
using OpenDim3 = std::array<std::optional<std::uint64_t>, 3>;

/// A family of launches: what the user fixed, with everything else open.
struct Family {
  /// Absent when the user said nothing, so that dimensions the kernel never reads are 1.
  std::optional<OpenDim3> block;
  std::optional<OpenDim3> grid;
  Dim3 globalOffset = {0, 0, 0};
  /// What get_work_dim() gives, where the user said.
  std::optional<unsigned> dimensions;
  /// Scalar arguments by name, as typed.
  std::map<std::string, std::string> arguments;
  std::optional<std::uint64_t> sharedBytes;
  std::optional<std::uint64_t> subGroupSize;
};

/// What a buffer holds wherever no cell is given, in terms of its own scalar types.
struct Fill {
  enum class Pattern : std::uint8_t {
    Constant,  ///< Every scalar is `low`.
    Index,     ///< Scalar number i is `low + i`.
    Scattered, ///< From `low` to `high`, by a formula simple enough for a report to print.
  };
  static constexpr std::uint64_t multiplier = 2654435761;
  static constexpr std::uint64_t modulus = 4294967291;

  Pattern pattern = Pattern::Constant;
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::uint64_t seed = 0;

  /// Scalar number `index`.
  [[nodiscard]] std::int64_t at(std::int64_t index) const {
    if (pattern != Pattern::Scattered)
      return low + (pattern == Pattern::Index ? index : 0);
    const std::uint64_t scattered =
        (static_cast<std::uint64_t>(index) + seed) * multiplier % modulus;
    return low + static_cast<std::int64_t>(scattered % static_cast<std::uint64_t>(high - low + 1));
  }
};

struct Cell {
  std::int64_t byteOffset = 0;
  std::uint8_t bytes = 0;
  std::uint64_t bits = 0;
};

struct Buffer {
  /// Absent for a buffer of unknown length, which is as long as the kernel needs.
  std::optional<std::uint64_t> bytes;
  Fill fill;
  std::vector<Cell> cells;
};

/// One concrete launch.
struct Launch {
  Dim3 block = {1, 1, 1};
  Dim3 grid = {1, 1, 1};
  Dim3 globalOffset = {0, 0, 0};
  /// What get_work_dim() gives.
  unsigned dimensions = 1;
  /// The bits of each scalar parameter, by name. One that is missing is zero.
  std::map<std::string, std::uint64_t> scalars;
  /// Memory that the host sets, by name. One that is missing is all zero and of unknown length.
  std::map<std::string, Buffer> buffers;
  std::optional<std::uint64_t> sharedBytes;
  /// What OpenCL's get_max_sub_group_size() gives.
  std::uint64_t subGroupSize = 32;
};

struct ThreadId {
  Dim3 local = {0, 0, 0};
  Dim3 group = {0, 0, 0};

  friend bool operator==(const ThreadId &, const ThreadId &) = default;
};

} // namespace lockstep::launch
