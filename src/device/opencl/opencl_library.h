#pragma once

#include "device/session.h"

namespace lockstep::device {

[[nodiscard]] std::shared_ptr<Library> loadOpenCl(const Driver &driver, const Trace &trace);

} // namespace lockstep::device
