#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

void load(Group &group, const Step &step, const Lanes &lanes);
void store(Group &group, const Step &step, const Lanes &lanes);
void readModifyWrite(Group &group, const Step &step, const Lanes &lanes);
void copyBytes(Group &group, const Step &step, const Lanes &lanes);
void setBytes(Group &group, const Step &step, const Lanes &lanes);

} // namespace lockstep::simulate
