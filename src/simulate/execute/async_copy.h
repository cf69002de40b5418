#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

// A copy moves its bytes at once, and counts as pending until its wait.

void startGroupCopy(Group &group, const Step &step, const Lanes &lanes);
void awaitGroupCopies(Group &group, const Step &step);

void startThreadCopies(Group &group, const Step &step, const Lanes &lanes);
void awaitThreadCopies(Group &group, const Step &step, const Lanes &lanes);

} // namespace lockstep::simulate
