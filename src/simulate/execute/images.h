#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

void queryImage(Group &group, const Step &step, const Lanes &lanes);
void readImage(Group &group, const Step &step, const Lanes &lanes);
void writeImage(Group &group, const Step &step, const Lanes &lanes);

} // namespace lockstep::simulate
