#include "simulate/ordering.h"

#include <algorithm>

namespace lockstep::simulate {
namespace {

/// Visits the matching clocks of several `Knowledge`s.
template <class Visit, class... Each>
void forClocks(ir::Spaces spaces, Visit visit, Each &...each) {
  forSides(spaces, [&](std::size_t side) {
    visit(each.known[side]...);
    for (std::size_t level = 0; level < levelCount; ++level) {
      visit(each.fenced[level][side]...);
      visit(each.found[level][side]...);
    }
  });
}

bool acquires(ir::Order order) {
  return order == ir::Order::Acquire || order == ir::Order::AcquireRelease;
}
bool releases(ir::Order order) {
  return order == ir::Order::Release || order == ir::Order::AcquireRelease;
}

} // namespace

void Knowledge::join(const Knowledge &other) {
  forClocks(allSpaces, [](Clock &ours, const Clock &theirs) { ours.join(theirs); }, *this, other);
}

Ordering::Ordering(GroupIndex index, Lane lanes, std::uint32_t lockStepWidth, Lane warpSize,
                   bool isAsked, std::optional<Intervals> coarse)
    : group_(index), size_(lanes), width_(std::clamp<Lane>(lockStepWidth, 1, lanes)),
      warpSize_(warpSize), isAsked_(isAsked), coarse_(std::move(coarse)) {
  if (isAsked_)
    settled_.fill(std::vector<Tick>(lanes));
}

bool Ordering::precedes(Side side, Thread thread, Tick when, Lane lane) const {
  if (thread.group == group_ &&
      (thread.lane == lane || isSettled(side, thread, when) ||
       (width_ > 1 && when < tick_ && thread.lane / width_ == lane / width_)))
    return true;
  return !views_.empty() && when < views_[lane].known[side].of(thread);
}

bool Ordering::hasSeen(Side side, GroupIndex other, Tick when, Lane lane) const {
  return !views_.empty() && when < views_[lane].known[side].latest(other);
}

void Ordering::join(View &view, const View &other, ir::Spaces spaces) {
  forSides(spaces, [&](std::size_t side) { effort_ += view[side].join(other[side]); });
}

Knowledge &Ordering::knowledgeOf(Lane lane) {
  views_.resize(size_);
  return views_[lane];
}

Lanes Ordering::withLockStepMates(const Lanes &lanes) const {
  if (width_ == 1)
    return lanes;
  Lanes mates;
  for (const Lane lane : lanes) {
    if (!mates.empty() && lane <= mates.back())
      continue;
    const Lane first = lane - lane % width_;
    for (Lane mate = first; mate < std::min(first + width_, size_); ++mate)
      mates.push_back(mate);
  }
  return mates;
}

View Ordering::past(const Lanes &lanes, ir::Spaces spaces) {
  untoldFrom_ = ++tick_;
  const Lanes mates = withLockStepMates(lanes);
  View view;
  forSides(spaces, [&](std::size_t side) {
    std::vector<Tick> ticks = settled_[side];
    const Clock *previous = nullptr;
    for (const Lane lane : mates) {
      ticks[lane] = tick_;
      const Clock &known = knowledgeOf(lane).known[side];
      if (previous == nullptr || !previous->isCopyOf(known))
        effort_ += view[side].join(known);
      previous = &known;
    }
    effort_ += Clock::effortFor(size_) + view[side].join(Clock(group_, std::move(ticks)));
  });
  return view;
}

void Ordering::learn(Lane lane, const View &view, ir::Spaces spaces) {
  for (const Lane mate : withLockStepMates({lane}))
    join(knowledgeOf(mate).known, view, spaces);
}

Knowledge Ordering::pooled(const Lanes &lanes, ir::Spaces spaces) {
  static const Knowledge nothing;
  Knowledge all;
  const Knowledge *previous = &nothing;
  for (const Lane lane : lanes) {
    const Knowledge &own = knowledgeOf(lane);
    forClocks(
        spaces,
        [](Clock &sum, const Clock &clock, const Clock &before) {
          if (!clock.isCopyOf(before))
            sum.join(clock);
        },
        all, own, *previous);
    previous = &own;
  }
  return all;
}

void Ordering::assign(const Lanes &lanes, const Knowledge &knowledge, ir::Spaces spaces) {
  for (const Lane lane : lanes)
    forClocks(spaces, [](Clock &own, const Clock &clock) { own = clock; }, views_[lane], knowledge);
}

void Ordering::barrier(const Lanes &lanes, ir::Spaces spaces) {
  if (coarse_)
    coarse_->barrier(lanes, spaces);
  if (!isAsked_)
    return;
  ++tick_;
  const Lanes mates = withLockStepMates(lanes);
  forSides(spaces, [&](std::size_t side) {
    intervals_[side] = tick_;
    for (const Lane lane : mates)
      settled_[side][lane] = tick_;
  });
  // Fences are pooled too: it is usual for every thread to fence, and for one to raise the flag
  // after a barrier.
  if (!views_.empty())
    assign(mates, pooled(mates, spaces), spaces);
}

void Ordering::synchronise(const Lanes &lanes, ir::Spaces spaces) {
  if (coarse_)
    coarse_->synchronise(lanes, spaces);
  if (isAsked_)
    assign(withLockStepMates(lanes), send(lanes, spaces), spaces);
}

Knowledge Ordering::send(const Lanes &lanes, ir::Spaces spaces) {
  if (!isAsked_)
    return {};
  Knowledge sent = pooled(withLockStepMates(lanes), spaces);
  sent.known = past(lanes, spaces);
  return sent;
}

void Ordering::receive(const Lanes &lanes, const Knowledge &sent) {
  if (!isAsked_)
    return;
  // Neighbours tend to know the same, and then share one result.
  Knowledge before;
  Knowledge after = sent;
  for (const Lane lane : withLockStepMates(lanes))
    forClocks(
        allSpaces,
        [](Clock &own, const Clock &news, Clock &old, Clock &joined) {
          if (!own.isCopyOf(old)) {
            joined = old = own;
            joined.join(news);
          }
          own = joined;
        },
        knowledgeOf(lane), sent, before, after);
}

std::span<const Level> Ordering::levelsWithin(ir::Scope scope) const {
  static constexpr std::array levels = {WarpLevel, GroupLevel, DeviceLevel};
  if (scope == ir::Scope::Thread)
    return {};
  const std::size_t count = scope == ir::Scope::Warp ? 1 : scope == ir::Scope::Group ? 2 : 3;
  return std::span(levels).first(count).subspan(warpSize_ == 0 ? 1 : 0);
}

Mailbox::key_type Ordering::audience(Lane lane, Level level) const {
  return {level == DeviceLevel ? ir::none : group_,
          level == WarpLevel ? lane / warpSize_ : ir::none};
}

void Ordering::fence(const Lanes &lanes, const ir::Instruction &instruction) {
  if (!isAsked_)
    return;
  for (const Lane lane : lanes) {
    Knowledge &own = knowledgeOf(lane);
    if (acquires(instruction.order))
      for (const Level level : levelsWithin(instruction.scope))
        learn(lane, own.found[level], instruction.spaces);
    if (!releases(instruction.order))
      continue;
    // The present takes in whatever an earlier fence had.
    const View view = past({lane}, instruction.spaces);
    for (const Level level : levelsWithin(instruction.scope))
      forSides(instruction.spaces, [&](std::size_t side) { own.fenced[level][side] = view[side]; });
  }
}

void Ordering::acquire(Lane lane, const ir::Instruction &instruction, const Mailbox &mailbox,
                       bool needsNoFence) {
  if (instruction.op == ir::Op::Store)
    return;
  const bool atOnce = needsNoFence || acquires(instruction.order);
  for (const Level level : levelsWithin(instruction.scope)) {
    const auto released = mailbox.find(audience(lane, level));
    if (released == mailbox.end())
      continue;
    if (atOnce)
      learn(lane, released->second, allSpaces);
    else
      join(knowledgeOf(lane).found[level], released->second);
  }
}

void Ordering::release(Lane lane, const ir::Instruction &instruction, Mailbox &mailbox) {
  const bool needsFence = !releases(instruction.order);
  const View view = needsFence ? View{} : past({lane}, allSpaces);
  for (const Level level : levelsWithin(instruction.scope))
    join(mailbox[audience(lane, level)], needsFence ? knowledgeOf(lane).fenced[level] : view);
}

} // namespace lockstep::simulate
