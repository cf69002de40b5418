#pragma once

#include "launch/test_file.h"

#include <bit>
#include <cstring>
#include <span>

/// From what a launch file says of an operand to its bytes, and back.
namespace lockstep::launch {

/// The most data that is made, read or read back for one operand.
inline constexpr std::uint64_t mostDataBytes = std::uint64_t{1} << 33U;

/// Finds the scalars of an array in memory, where vectors may be padded.
class Layout {
public:
  Layout(Type type, Api api)
      : bytes_(bytesOf(type.scalar)), isPadded_(type.storedLanes(api) != type.lanes) {}

  [[nodiscard]] std::uint64_t offsetOf(std::uint64_t scalar) const {
    return (isPadded_ ? scalar + scalar / 3 : scalar) * bytes_;
  }
  [[nodiscard]] Bits load(std::span<const std::byte> memory, std::uint64_t scalar) const {
    Bits bits = 0;
    copy(&bits, &memory[offsetOf(scalar)]);
    return bits;
  }
  void store(std::span<std::byte> memory, std::uint64_t scalar, Bits bits) const {
    copy(&memory[offsetOf(scalar)], &bits);
  }

private:
  static_assert(std::endian::native == std::endian::little);
  /// A copy of a fixed size takes one instruction.
  void copy(void *to, const void *from) const {
    switch (bytes_) {
    case 1: std::memcpy(to, from, 1); break;
    case 2: std::memcpy(to, from, 2); break;
    case 4: std::memcpy(to, from, 4); break;
    default: std::memcpy(to, from, sizeof(Bits));
    }
  }

  unsigned bytes_;
  bool isPadded_;
};

/// The bytes of an operand but for its patches. Of contents that repeat, it gives whole elements
/// enough for one round. Throws InputError.
[[nodiscard]] Bytes dataOf(const Operand &operand, const TestFile &file);
/// The same with repeats and patches spelt out.
[[nodiscard]] Bytes wholeDataOf(const Operand &operand, const TestFile &file);
[[nodiscard]] std::vector<Cell> cellsOf(const Operand &operand, Api api);

/// Checks an operand's data file, and gives the number of its scalars. Throws InputError.
[[nodiscard]] std::uint64_t scalarsInFile(const Operand &operand, const TestFile &file);
/// The bytes of a data file named `name` from which `dataOf` gives `memory`.
[[nodiscard]] std::string dataFileOf(const std::string &name, const Operand &operand, Api api,
                                     std::span<const std::byte> memory);

} // namespace lockstep::launch
