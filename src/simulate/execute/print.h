#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

void print(Group &group, const Step &step, const Lanes &lanes);

/// Adds to a run's printed text. What passes `maxPrintedBytes` gives way to one line that says so.
void appendPrinted(std::string &printed, std::string_view more);

} // namespace lockstep::simulate
