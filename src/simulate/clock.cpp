#include "simulate/clock.h"

#include <algorithm>

namespace lockstep::simulate {

Clock::Clock(GroupIndex group, std::vector<Tick> byLane)
    : groups_(std::make_shared<const Groups>(
          Groups{{group, std::make_shared<const std::vector<Tick>>(std::move(byLane))}})) {}

const std::vector<Tick> *Clock::find(GroupIndex group) const {
  if (empty())
    return nullptr;
  const auto entry = groups_->find(group);
  return entry == groups_->end() ? nullptr : entry->second.get();
}

Tick Clock::of(Thread thread) const {
  const std::vector<Tick> *ticks = find(thread.group);
  return ticks == nullptr ? 0 : (*ticks)[thread.lane];
}

Tick Clock::latest(GroupIndex group) const {
  const std::vector<Tick> *ticks = find(group);
  return ticks == nullptr ? 0 : std::ranges::max(*ticks);
}

std::uint64_t Clock::join(const Clock &other) {
  if (other.empty() || isCopyOf(other))
    return 0;
  if (empty()) {
    groups_ = other.groups_;
    return 0;
  }
  Groups joined = *groups_;
  std::uint64_t effort = effortFor(0) * (joined.size() + other.groups_->size());
  for (const auto &[group, theirs] : *other.groups_) {
    Ticks &ours = joined[group];
    if (ours == nullptr || ours == theirs) {
      ours = theirs;
      continue;
    }
    effort += effortFor(ours->size());
    std::vector<Tick> later(ours->size());
    std::ranges::transform(*ours, *theirs, later.begin(), std::ranges::max);
    if (later == *theirs)
      ours = theirs;
    else if (later != *ours)
      ours = std::make_shared<const std::vector<Tick>>(std::move(later));
  }
  if (joined == *other.groups_)
    groups_ = other.groups_;
  else if (joined != *groups_)
    groups_ = std::make_shared<const Groups>(std::move(joined));
  return effort;
}

} // namespace lockstep::simulate
