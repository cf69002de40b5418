#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

// A copy moves its bytes at once, and counts as pending until its wait.

void startGroupCopy(Group &group, const Step &step, const Lanes &lanes);
void awaitGroupCopies(Group &group, const Step &step);
/// For a group whose threads have all ended: reports the copies that it has not waited for.
void checkGroupCopiesEnded(Group &group);

void startThreadCopies(Group &group, const Step &step, const Lanes &lanes);
void awaitThreadCopies(Group &group, const Step &step, const Lanes &lanes);

} // namespace lockstep::simulate
