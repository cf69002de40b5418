#pragma once

#include "device/opencl/describe.h"

namespace lockstep::device::opencl {

[[nodiscard]] std::shared_ptr<Session> openSession(std::shared_ptr<const Api> api, Place place);

} // namespace lockstep::device::opencl
