#include "simulate/registers.h"

namespace lockstep::simulate {

bool Registers::hasTaintAmong(Register r, const Lanes &lanes) const {
  Taint any = 0;
  forEach(lanes, [&any, taints = taints_[r].data()](std::size_t lane) { any |= taints[lane]; });
  return any != 0;
}

void Registers::clearTaintAmong(Register r, const Lanes &lanes) {
  if (lanes.size() == size_)
    taints_[r].clear();
  else
    forEach(lanes, [taints = taints_[r].data()](std::size_t lane) { taints[lane] = 0; });
}

void Registers::clearTaints() {
  for (std::vector<Taint> &taints : taints_)
    taints.clear();
}

Bits Registers::unknownBits(Register r, Lane lane) const {
  if ((taint(r, lane) & uninitialised) != 0)
    return ~Bits{0};
  return (taint(r, lane) & partlyUninitialised) != 0 ? unknownBits_[r][lane] : 0;
}

void Registers::setUnknownBits(Register r, Lane lane, Bits bits, unsigned width) {
  bits &= lowMask(width);
  setTaint(r, lane, taint(r, lane) | uninitialised);
  if (bits == lowMask(width))
    return;
  taints_[r][lane] ^= uninitialised | (bits == 0 ? 0 : partlyUninitialised);
  unknownBits_.resize(taints_.size());
  unknownBits_[r].resize(size_);
  unknownBits_[r][lane] = bits;
}

} // namespace lockstep::simulate
