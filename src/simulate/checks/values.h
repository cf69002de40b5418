#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

// Checks on the operands of a step that the given lanes are about to execute.

void checkOverflow(Group &group, const Step &step, const Lanes &lanes);
void checkSubscript(Group &group, const Step &step, const Lanes &lanes);
void checkAssertion(Group &group, const Step &step, const Lanes &lanes);
void checkAssumption(Group &group, const Step &step, const Lanes &lanes);
/// For Entries, which is true unless the entries that the run goes on to read refute it.
void watchEntries(Group &group, const Step &step, const Lanes &lanes);

} // namespace lockstep::simulate
