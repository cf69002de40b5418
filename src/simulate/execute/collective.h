#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// For a Collective that waits for nobody.
void combineAtOnce(Group &group, const Step &step, const Lanes &lanes);

/// Completes the barrier or the Collective of each sub-group that is all there.
void completeSubGroupOperations(Group &group);

/// Executes the step at which the whole group waits, unless that waits for the grid.
void completeCollective(Group &group);

/// Lets the threads go on if all wait for one unaligned barrier, at several places. Says whether.
[[nodiscard]] bool completeUnalignedBarrier(Group &group);

/// For all the groups of a run, once each of them waits for the grid.
void passGridBarrier(std::span<const std::unique_ptr<Group>> groups);

} // namespace lockstep::simulate
