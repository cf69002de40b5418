#pragma once

#include "simulate/bits.h"
#include "simulate/register_allocation.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lockstep::simulate {

/// A thread's linear id within its group.
using Lane = std::uint32_t;
/// Ascending.
using Lanes = std::vector<Lane>;

/// Has the compiler make a function once for each width of vector that the host may have.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define LOCKSTEP_VECTORISED                                                                        \
  [[gnu::target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4"), gnu::flatten]]
#else
#define LOCKSTEP_VECTORISED
#endif

/// Here and below there must be at least one lane.
[[nodiscard]] inline bool areConsecutive(std::span<const Lane> lanes) {
  return lanes.back() - lanes.front() + std::size_t{1} == lanes.size();
}

template <class Visit>
void forEach(const Lanes &lanes, Visit visit) {
  const std::size_t first = lanes.front();
  const std::size_t end = first + lanes.size();
  if (areConsecutive(lanes)) {
    for (std::size_t lane = first; lane < end; ++lane)
      visit(lane);
  } else {
    for (const Lane lane : lanes)
      visit(std::size_t{lane});
  }
}

/// Visits the lanes that each run of `width` consecutive ones has, with the start of that run.
template <class Visit>
void forRuns(std::span<const Lane> lanes, Lane width, Visit visit) {
  while (!lanes.empty()) {
    const Lane first = lanes.front() - lanes.front() % width;
    const auto end = std::ranges::lower_bound(lanes, first + width);
    visit(std::span(lanes.begin(), end), first);
    lanes = {end, lanes.end()};
  }
}

/// Where a value is from, if not from the kernel's inputs alone.
using Taint = std::uint8_t;
inline constexpr Taint madeUp = 1;
/// Such a value can be anything on a device, so the one chosen here is as real as any.
inline constexpr Taint uninitialised = 2;
/// Of another thread, where none was at hand.
inline constexpr Taint unpartnered = 8;
/// Of a register only: `Registers::unknownBits` says which bits. Whatever passes a taint on without
/// them drops this one, and so errs towards silence.
inline constexpr Taint partlyUninitialised = 16;

/// Whether a real run is not known to be able to have the value.
[[nodiscard]] constexpr bool isDoubtful(Taint taint) {
  return (taint & (madeUp | unpartnered)) != 0;
}

/// The registers of a group, each an array over its threads. Only a register that has held a
/// tainted value has an array of taints, so that most runs pay nothing for them.
class Registers {
public:
  Registers(Register count, Lane lanes)
      : size_(lanes), values_(std::size_t{count} * lanes), taints_(count) {}

  [[nodiscard]] Bits *operator[](Register r) { return &values_[r * size_]; }
  [[nodiscard]] const Bits *operator[](Register r) const { return &values_[r * size_]; }

  [[nodiscard]] bool mayBeTainted(Register r) const { return !taints_[r].empty(); }
  [[nodiscard]] Taint taint(Register r, Lane lane) const {
    return mayBeTainted(r) ? taints_[r][lane] : 0;
  }

  [[nodiscard]] bool isClean(Register r, const Lanes &lanes) const {
    return !mayBeTainted(r) || !hasTaintAmong(r, lanes);
  }
  /// Those that are uninitialised.
  [[nodiscard]] Bits unknownBits(Register r, Lane lane) const;
  void setUnknownBits(Register r, Lane lane, Bits bits, unsigned width);

  void setTaint(Register r, Lane lane, Taint taint) {
    taint &= ~partlyUninitialised;
    if (!mayBeTainted(r)) {
      if (taint == 0)
        return;
      taints_[r].resize(size_);
    }
    taints_[r][lane] = taint;
  }

  void clearTaint(Register r, const Lanes &lanes) {
    if (mayBeTainted(r))
      clearTaintAmong(r, lanes);
  }
  void clearTaints();

  void set(Register r, Lane lane, Bits bits, Taint taint) {
    (*this)[r][lane] = bits;
    setTaint(r, lane, taint);
  }

private:
  [[nodiscard]] bool hasTaintAmong(Register r, const Lanes &lanes) const;
  void clearTaintAmong(Register r, const Lanes &lanes);

  std::size_t size_;
  std::vector<Bits> values_;
  std::vector<std::vector<Taint>> taints_;
  std::vector<std::vector<Bits>> unknownBits_;
};

} // namespace lockstep::simulate
