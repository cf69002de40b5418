#include "simulate/copies.h"

#include <algorithm>

namespace lockstep::simulate {
namespace {

template <class Element>
std::uint32_t append(std::vector<Element> &list, Element element) {
  list.push_back(std::move(element));
  return static_cast<std::uint32_t>(list.size() - 1);
}

} // namespace

std::uint32_t Copies::start(std::uint32_t track) { return append(copies_, {.track = track}); }

std::uint32_t Copies::newTrack() { return append(tracks_, {}); }

std::uint32_t Copies::startPhase(Lane lanes) {
  return append(noticed_, std::vector<Tick>(lanes, ir::none));
}

std::uint32_t Copies::handOver(std::uint32_t track, std::uint32_t phase) {
  const std::uint32_t next = newTrack();
  tracks_[track] = {phase, next};
  return next;
}

bool Copies::notice(std::uint32_t phase, Lane lane, Tick when) {
  Tick &noticed = noticed_[phase][lane];
  if (noticed != ir::none)
    return false;
  noticed = when;
  return true;
}

template <class Predicate>
bool Copies::anyPhase(std::uint32_t copy, Predicate holds) const {
  for (std::uint32_t at = copies_[copy].track; at != ir::none && tracks_[at].phase != ir::none;
       at = tracks_[at].next)
    if (holds(noticed_[tracks_[at].phase]))
      return true;
  return false;
}

bool Copies::isPending(std::uint32_t copy) const {
  return endOf(copy) == ir::none && !anyPhase(copy, [](const std::vector<Tick> &ticks) {
           return std::ranges::min(ticks) != ir::none;
         });
}

bool Copies::precedes(std::uint32_t copy, Thread owner, const Ordering &ordering, Side side,
                      Thread thread) const {
  const auto isPast = [&](Lane lane, Tick when) {
    return when != ir::none && ordering.precedes(side, {owner.group, lane}, when, thread.lane);
  };
  if (isPast(owner.lane, endOf(copy)))
    return true;
  return anyPhase(copy, [&](const std::vector<Tick> &ticks) {
    // Mostly the thread has waited itself.
    if (isPast(thread.lane, ticks[thread.lane]))
      return true;
    for (Lane lane = 0; lane < ticks.size(); ++lane)
      if (isPast(lane, ticks[lane]))
        return true;
    return false;
  });
}

} // namespace lockstep::simulate
