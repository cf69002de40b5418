#include "watch/judge/clock.h"

#include <algorithm>

namespace lockstep::watch {
namespace {

constexpr std::size_t mostTicks = 128;

} // namespace

void Clock::add(const std::shared_ptr<Chain> &chain, Serial serial) {
  if (serial <= chain->done)
    return;
  if (const auto tick = std::ranges::find(ticks_, chain, &Tick::chain); tick != ticks_.end()) {
    tick->serial = std::max(tick->serial, serial);
    return;
  }
  prune();
  ticks_.push_back({chain, serial});
}

void Clock::join(const Clock &other) {
  for (const auto &[chain, serial] : other.ticks_)
    add(chain, serial);
}

void Clock::prune() {
  std::erase_if(ticks_, [](const Tick &tick) { return tick.serial <= tick.chain->done; });
  if (ticks_.size() < mostTicks)
    return;
  // To take a command for done can hide a fault, but never make one up.
  const auto oldest =
      std::ranges::find_if(ticks_, [](const Tick &tick) { return !tick.chain->isGate; });
  if (oldest == ticks_.end())
    return;
  oldest->chain->done = oldest->serial;
  ticks_.erase(oldest);
}

bool Clock::has(const Chain &chain, Serial serial) const {
  return std::ranges::any_of(ticks_, [&](const Tick &tick) {
    return tick.chain.get() == &chain && tick.serial >= serial;
  });
}

bool Clock::isGated() const {
  return std::ranges::any_of(ticks_, [](const Tick &tick) {
    return tick.chain->isGate && tick.serial > tick.chain->done;
  });
}

void Clock::complete(bool opensGates) const {
  for (const auto &[chain, serial] : ticks_)
    if (opensGates || !chain->isGate)
      chain->done = std::max(chain->done, serial);
}

} // namespace lockstep::watch
