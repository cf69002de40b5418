#pragma once

#include "device/session.h"

#include <memory>

namespace lockstep::engine {

/// A driver whose one device is the simulator, listed first for OpenCL and then for CUDA.
[[nodiscard]] std::shared_ptr<device::Library> simulatedDevices();

} // namespace lockstep::engine
