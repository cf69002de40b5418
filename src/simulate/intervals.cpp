#include "simulate/intervals.h"

#include <cstring>

namespace lockstep::simulate {
namespace {

void mark(std::vector<std::uint8_t> &marks, const Lanes &lanes, std::uint8_t value) {
  if (areConsecutive(lanes))
    std::memset(&marks[lanes.front()], value, lanes.size());
  else
    for (const Lane lane : lanes)
      marks[lane] = value;
}

} // namespace

Intervals::Intervals(Lane lanes, unsigned warpBits) : size_(lanes), warpBits_(warpBits) {
  for (State &side : sides_)
    side.hasAccessed.resize(size_);
}

void Intervals::noteAccesses(Side side, const Lanes &lanes) {
  mark(sides_[side].hasAccessed, lanes, 1);
}

void Intervals::barrier(const Lanes &lanes, ir::Spaces spaces) {
  ++now_;
  forSides(spaces, [&](Side side) {
    State &state = sides_[side];
    mark(state.hasAccessed, lanes, 0);
    if (lanes.size() == size_ || !std::ranges::contains(state.hasAccessed, 1))
      state.settled = now_;
  });
}

void Intervals::synchronise(const Lanes &lanes, ir::Spaces spaces) {
  const Lane warp = lanes.front() >> warpBits_;
  const Lane first = warp << warpBits_;
  if (!areConsecutive(lanes) || lanes.front() != first ||
      lanes.back() + 1 != std::min(first + (1U << warpBits_), size_))
    return;
  ++now_;
  forSides(spaces, [&](Side side) {
    sides_[side].warps.resize((size_ >> warpBits_) + 1);
    sides_[side].warps[warp] = now_;
  });
}

} // namespace lockstep::simulate
