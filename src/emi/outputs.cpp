#include "emi/outputs.h"

#include "reduce/rounding.h"
#include "run/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <format>
#include <ranges>

namespace lockstep::emi {
namespace {

using launch::Bits;

Bits bitsAt(const Chunk &chunk, std::uint64_t place, launch::Scalar scalar) {
  Bits bits = 0;
  std::memcpy(&bits, &chunk.data[place], launch::bytesOf(scalar));
  return bits;
}

std::optional<std::string> differenceIn(const Chunk &found, const Chunk &expected,
                                        const launch::ElementLayout::Field &field) {
  const auto [offset, scalar] = field;
  const std::uint64_t stride = expected.layout.bytes;
  const std::uint64_t first = (offset + stride - expected.offset % stride) % stride;
  const auto fits = [&](std::uint64_t place) {
    return place + launch::bytesOf(scalar) <= expected.data.size();
  };
  double largest = 0;
  for (std::uint64_t place = first; launch::isReal(scalar) && fits(place); place += stride)
    if (const double value = launch::realOf(bitsAt(expected, place, scalar), scalar);
        std::isfinite(value))
      largest = std::max(largest, std::abs(value));
  const launch::Tolerance tolerance =
      launch::isReal(scalar) ? reduce::roundingTolerance(scalar, largest) : launch::Tolerance();
  for (std::uint64_t place = first; fits(place); place += stride)
    if (const Bits got = bitsAt(found, place, scalar), wanted = bitsAt(expected, place, scalar);
        !run::isClose(got, wanted, scalar, tolerance))
      return std::format("element {} holds {}, not {}", (expected.offset + place) / stride,
                         launch::textOf(got, scalar), launch::textOf(wanted, scalar));
  return std::nullopt;
}

} // namespace

std::optional<std::string> differenceOf(const Outputs &found, const Outputs &expected) {
  if (!std::ranges::equal(found | std::views::keys, expected | std::views::keys))
    return "other buffers are read";
  for (const auto &[name, chunks] : expected) {
    for (const auto &[ours, theirs] : std::views::zip(found.at(name), chunks)) {
      if (ours.offset != theirs.offset || ours.data.size() != theirs.data.size())
        return std::format("another part of {} is read", name);
      if (ours.data == theirs.data)
        continue;
      for (const launch::ElementLayout::Field &field : theirs.layout.fields)
        if (const std::optional<std::string> difference = differenceIn(ours, theirs, field))
          return std::format("in {}, {}", name, *difference);
    }
    if (found.at(name).size() != chunks.size())
      return std::format("{} is read {} times, not {}", name, found.at(name).size(), chunks.size());
  }
  return std::nullopt;
}

} // namespace lockstep::emi
