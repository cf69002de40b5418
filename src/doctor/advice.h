#pragma once

#include "doctor/report.h"

/// The wording of what a driver did, and of what its user can do about it.
namespace lockstep::doctor {

/// "crashed with signal 11 (Segmentation fault) in clBuildProgram, at the stage 'build'"
[[nodiscard]] std::string describeWithStage(const device::Fault &fault);
/// "delete /etc/OpenCL/vendors/a.icd"
[[nodiscard]] std::string howToRemove(const device::Driver &driver);
/// `test` may be empty.
[[nodiscard]] Problem problemOf(const device::Driver &driver, const device::Fault &fault,
                                const std::string &test);
[[nodiscard]] Problem noDeviceProblem(const device::Driver &driver);

} // namespace lockstep::doctor
