#include "simulate/ordering.h"

#include <algorithm>

namespace lockstep::simulate {
namespace {

constexpr ir::Spaces bothSpaces = {.local = true, .global = true};

template <class Visit>
void forSides(ir::Spaces spaces, Visit visit) {
  if (spaces.local)
    visit(sideOf(ir::Space::Local));
  if (spaces.global)
    visit(sideOf(ir::Space::Global));
}

void join(View &view, const View &other, ir::Spaces spaces = bothSpaces) {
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
    : group(index), size(lanes), width(std::clamp<Lane>(lockStepWidth, 1, lanes)),
      settled{std::vector<Tick>(lanes), std::vector<Tick>(lanes)} {}

bool Ordering::precedes(ir::Space space, Thread thread, Tick when, Lane lane) const {
  if (thread.group == group && (thread.lane == lane || isSettled(space, thread, when) ||
                                (width > 1 && when < tick && thread.lane / width == lane / width)))
    return true;
  return !views.empty() && when < views[lane].known[sideOf(space)].of(thread);
}

bool Ordering::hasSeen(ir::Space space, GroupIndex other, Tick when, Lane lane) const {
  return !views.empty() && when < views[lane].known[sideOf(space)].latest(other);
}

Ordering::Views &Ordering::viewsOf(Lane lane) {
  views.resize(size);
  return views[lane];
}

Lanes Ordering::withLockStepMates(const Lanes &lanes) const {
  if (width == 1)
    return lanes;
  Lanes mates;
  for (const Lane lane : lanes) {
    if (!mates.empty() && lane <= mates.back())
      continue;
    const Lane first = lane - lane % width;
    for (Lane mate = first; mate < std::min(first + width, size); ++mate)
      mates.push_back(mate);
  }
  return mates;
}

View Ordering::past(const Lanes &lanes, ir::Spaces spaces) {
  ++tick;
  const Lanes mates = withLockStepMates(lanes);
  View view;
  forSides(spaces, [&](std::size_t side) {
    std::vector<Tick> ticks = settled[side];
    const Clock *previous = nullptr;
    for (const Lane lane : mates) {
      ticks[lane] = tick;
      const Clock &known = viewsOf(lane).known[side];
      if (previous == nullptr || !previous->isCopyOf(known))
        view[side].join(known);
      previous = &known;
    }
    view[side].join(Clock(group, std::move(ticks)));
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
      (views[lane].*member)[side] = pooled;
  });
}

void Ordering::barrier(const Lanes &lanes, ir::Spaces spaces) {
  ++tick;
  const Lanes mates = withLockStepMates(lanes);
  forSides(spaces, [&](std::size_t side) {
    intervals[side] = tick;
    for (const Lane lane : mates)
      settled[side][lane] = tick;
  });
  if (views.empty())
    return;
  // Fences are pooled too: it is usual for every thread to fence, and for one to raise the flag
  // after a barrier.
  for (View Views::*member : {&Views::known, &Views::fencedForGroup, &Views::fencedForDevice,
                              &Views::foundInGroup, &Views::foundOnDevice})
    pool(mates, spaces, member);
}

void Ordering::syncWarp(const Lanes &lanes) {
  const View view = past(lanes, bothSpaces);
  const Lanes mates = withLockStepMates(lanes);
  for (const Lane lane : mates)
    views[lane].known = view;
  pool(mates, bothSpaces, &Views::fencedForGroup);
  pool(mates, bothSpaces, &Views::fencedForDevice);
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
    learn(lane, mailbox.toGroup[group], bothSpaces);
    if (device)
      learn(lane, mailbox.toDevice, bothSpaces);
    return;
  }
  join(viewsOf(lane).foundInGroup, mailbox.toGroup[group]);
  if (device)
    join(viewsOf(lane).foundOnDevice, mailbox.toDevice);
}

void Ordering::release(Lane lane, const ir::Instruction &instruction, Mailbox &mailbox) {
  const bool needsFence = !releases(instruction.order);
  const View view = needsFence ? View{} : past({lane}, bothSpaces);
  join(mailbox.toGroup[group], needsFence ? viewsOf(lane).fencedForGroup : view);
  if (reachesDevice(instruction.scope))
    join(mailbox.toDevice, needsFence ? viewsOf(lane).fencedForDevice : view);
}

} // namespace lockstep::simulate
