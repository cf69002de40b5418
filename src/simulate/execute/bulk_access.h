#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

// Each makes an access for all its lanes at once if nothing about it is out of the ordinary: every
// lane stays aligned inside one flat object that no history watches, and no value has a taint. If
// it returns false it has done nothing, and `Port` is to make the access lane by lane.

[[nodiscard]] bool loadAtOnce(Group &group, const Step &step, const Lanes &lanes);
[[nodiscard]] bool storeAtOnce(Group &group, const Step &step, const Lanes &lanes);
[[nodiscard]] bool modifyAtOnce(Group &group, const Step &step, const Lanes &lanes);

} // namespace lockstep::simulate
