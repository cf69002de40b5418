#pragma once

#include "device/fault.h"

#include <functional>
#include <thread>

namespace lockstep::device {

/// A few lines of source can fill the machine's memory well within their time. Until the result is
/// destroyed, this watches how much the process grows, and tells `stop` if that passes the limit
/// for a build or a launch. Throws InputError.
[[nodiscard]] std::jthread guardMemory(Stage stage, std::function<void(const Fault &)> stop);

} // namespace lockstep::device
