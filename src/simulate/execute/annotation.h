#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

// An annotation must hold for every choice of another thread and of a past access, so any one
// choice may refute it.

/// For Other and OtherEnabled.
void askOtherThread(Group &group, const Step &step, const Lanes &lanes);
/// For Accessed and AccessedOffset, which pick the thread's latest access.
void recallAccess(Group &group, const Step &step, const Lanes &lanes);
/// For PointerOffset and PointerBase.
void splitPointer(Group &group, const Step &step, const Lanes &lanes);

} // namespace lockstep::simulate
