#pragma once

#include "device/session.h"
#include "doctor/report.h"
#include "launch/test_file.h"

/// Launch files as self-tests.
namespace lockstep::doctor {

/// The first thing that went wrong. A device that skips every test has not passed.
[[nodiscard]] std::optional<Problem> runSelfTest(const launch::TestFile &file,
                                                 const device::Driver &driver,
                                                 const device::DeviceInfo &device,
                                                 device::Session &session);

} // namespace lockstep::doctor
