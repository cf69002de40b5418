#include "simulate/clock.h"

#include <algorithm>
#include <functional>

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

void Clock::join(const Clock &other) {
  if (other.empty() || isCopyOf(other))
    return;
  if (empty()) {
    groups_ = other.groups_;
    return;
  }
  Groups joined = *groups_;
  for (const auto &[group, theirs] : *other.groups_) {
    Ticks &ours = joined[group];
    if (ours == nullptr || ours == theirs ||
        std::ranges::equal(*ours, *theirs, std::less_equal{})) {
      ours = theirs;
      continue;
    }
    if (std::ranges::equal(*theirs, *ours, std::less_equal{}))
      continue;
    std::vector<Tick> later(ours->size());
    std::ranges::transform(*ours, *theirs, later.begin(), std::ranges::max);
    ours = std::make_shared<const std::vector<Tick>>(std::move(later));
  }
  if (joined == *other.groups_)
    groups_ = other.groups_;
  else if (joined != *groups_)
    groups_ = std::make_shared<const Groups>(std::move(joined));
}

} // namespace lockstep::simulate
