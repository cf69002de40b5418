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

/// Throws InputError for a file that no device of that interface could run.
void checkLanguages(const std::vector<launch::TestFile> &files, launch::Api wanted);

} // namespace lockstep::doctor
