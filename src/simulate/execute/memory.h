#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

void load(Group &group, const Step &step, const Lanes &lanes);
void store(Group &group, const Step &step, const Lanes &lanes);
void readModifyWrite(Group &group, const Step &step, const Lanes &lanes);
void copyBytes(Group &group, const Step &step, const Lanes &lanes);
void setBytes(Group &group, const Step &step, const Lanes &lanes);
/// Makes a whole group's copy at once, and gives its number. It counts as pending until its wait.
[[nodiscard]] std::uint32_t copyForGroup(Group &group, const Step &step);

} // namespace lockstep::simulate
