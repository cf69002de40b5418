#include "simulate/ordering.h"

#include <algorithm>

namespace lockstep::simulate {
namespace {

constexpr ir::Spaces allSpaces = {.local = true, .global = true, .image = true};

template <class Visit>
void forSides(ir::Spaces spaces, Visit visit) {
  if (spaces.local)
    visit(LocalSide);
  if (spaces.global)
    visit(GlobalSide);
  if (spaces.image)
    visit(ImageSide);
}

void join(View &view, const View &other, ir::Spaces spaces = allSpaces) {
  forSides(spaces, [&](std::size_t side) { view[side].join(other[side]); });
}

bool acquires(ir::Order order) {
  return order == ir::Order::Acquire || order == ir::Order::AcquireRelease;
}
bool releases(ir::Order order) {
  return order == ir::Order::Release || order == ir::Order::AcquireRelease;
}
bool reachesDevice(ir::Scope scope) {
  return scope == ir::Scope::Device || scope == ir::Scope::None;
}

} // namespace

Ordering::Ordering(GroupIndex index, Lane lanes, std::uint32_t lockStepWidth)
    : group_(index), size_(lanes), width_(std::clamp<Lane>(lockStepWidth, 1, lanes)) {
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

Ordering::Views &Ordering::viewsOf(Lane lane) {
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
  ++tick_;
  const Lanes mates = withLockStepMates(lanes);
  View view;
  forSides(spaces, [&](std::size_t side) {
    std::vector<Tick> ticks = settled_[side];
    const Clock *previous = nullptr;
    for (const Lane lane : mates) {
      ticks[lane] = tick_;
      const Clock &known = viewsOf(lane).known[side];
      if (previous == nullptr || !previous->isCopyOf(known))
        view[side].join(known);
      previous = &known;
    }
    view[side].join(Clock(group_, std::move(ticks)));
  });
  return view;
}

void Ordering::learn(Lane lane, const View &view, ir::Spaces spaces) {
  for (const Lane mate : withLockStepMates({lane}))
    join(viewsOf(mate).known, view, spaces);
}

void Ordering::pool(const Lanes &lanes, ir::Spaces spaces, View Views::*member) {
  forSides(spaces, [&](std::size_t side) {
    Clock pooled;
    Clock previous;
    for (const Lane lane : lanes) {
      const Clock &own = (viewsOf(lane).*member)[side];
      if (!previous.isCopyOf(own))
        pooled.join(own);
      previous = own;
    }
    for (const Lane lane : lanes)
      (views_[lane].*member)[side] = pooled;
  });
}

void Ordering::barrier(const Lanes &lanes, ir::Spaces spaces) {
  ++tick_;
  const Lanes mates = withLockStepMates(lanes);
  forSides(spaces, [&](std::size_t side) {
    intervals_[side] = tick_;
    for (const Lane lane : mates)
      settled_[side][lane] = tick_;
  });
  if (views_.empty())
    return;
  // Fences are pooled too: it is usual for every thread to fence, and for one to raise the flag
  // after a barrier.
  for (View Views::*member : {&Views::known, &Views::fencedForGroup, &Views::fencedForDevice,
                              &Views::foundInGroup, &Views::foundOnDevice})
    pool(mates, spaces, member);
}

void Ordering::syncWarp(const Lanes &lanes) {
  const View view = past(lanes, allSpaces);
  const Lanes mates = withLockStepMates(lanes);
  for (const Lane lane : mates)
    views_[lane].known = view;
  pool(mates, allSpaces, &Views::fencedForGroup);
  pool(mates, allSpaces, &Views::fencedForDevice);
}

void Ordering::fence(Lane lane, const ir::Instruction &instruction) {
  if (instruction.scope == ir::Scope::Thread)
    return;
  const ir::Spaces spaces = instruction.spaces;
  const bool device = reachesDevice(instruction.scope);
  Views &own = viewsOf(lane);
  if (acquires(instruction.order)) {
    learn(lane, own.foundInGroup, spaces);
    if (device)
      learn(lane, own.foundOnDevice, spaces);
  }
  if (releases(instruction.order)) {
    const View view = past({lane}, spaces);
    join(own.fencedForGroup, view);
    if (device)
      join(own.fencedForDevice, view);
  }
}

void Ordering::acquire(Lane lane, const ir::Instruction &instruction, Mailbox &mailbox) {
  if (instruction.op == ir::Op::Store)
    return;
  const bool device = reachesDevice(instruction.scope);
  // The atomic functions that predate memory orders are relaxed, yet CUDA's own examples take over
  // from one with no fence after it. So a read-modify-write always acquires.
  if (instruction.op == ir::Op::Atomic || acquires(instruction.order)) {
    learn(lane, mailbox.toGroup[group_], allSpaces);
    if (device)
      learn(lane, mailbox.toDevice, allSpaces);
    return;
  }
  join(viewsOf(lane).foundInGroup, mailbox.toGroup[group_]);
  if (device)
    join(viewsOf(lane).foundOnDevice, mailbox.toDevice);
}

void Ordering::release(Lane lane, const ir::Instruction &instruction, Mailbox &mailbox) {
  const bool needsFence = !releases(instruction.order);
  const View view = needsFence ? View{} : past({lane}, allSpaces);
  join(mailbox.toGroup[group_], needsFence ? viewsOf(lane).fencedForGroup : view);
  if (reachesDevice(instruction.scope))
    join(mailbox.toDevice, needsFence ? viewsOf(lane).fencedForDevice : view);
}

} // namespace lockstep::simulate
