#pragma once

#include "simulate/group.h"

/// A schedule in which threads make their atomics one at a time, in a random order. Each runs on by
/// itself until its next one, or until it must meet others.
namespace lockstep::simulate {

[[nodiscard]] bool parksAt(const Group &group, const Step &step);
/// Takes from the parked threads those that are to execute their step next.
[[nodiscard]] Bundle unpark(Group &group);

} // namespace lockstep::simulate
