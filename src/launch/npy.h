#pragma once

#include "launch/scalar.h"

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

/// NumPy's format for one array. Readers throw InputError, whose message leaves out the file.
namespace lockstep::launch {

struct NpyHeader {
  /// As NumPy writes it: "<f4".
  std::string descriptor;
  std::vector<std::uint64_t> shape;
  bool isFortranOrder = false;
  std::uint64_t count = 1;
  std::uint64_t dataOffset = 0;
};

/// Checks that the file holds the whole of an array of `scalar`.
[[nodiscard]] NpyHeader readNpyHeader(const std::filesystem::path &file, Scalar scalar);
/// The scalars in C's order and little-endian, whichever way the file has them.
[[nodiscard]] Bytes readNpy(const std::filesystem::path &file, Scalar scalar);
/// What comes before the data of such an array.
[[nodiscard]] std::string npyHeaderOf(Scalar scalar, std::span<const std::uint64_t> shape);

/// Throws InputError with the reason that the file cannot be read.
[[nodiscard]] std::uint64_t sizeOfFile(const std::filesystem::path &file);
[[nodiscard]] Bytes readBytes(const std::filesystem::path &file, std::uint64_t offset,
                              std::uint64_t count);

} // namespace lockstep::launch
