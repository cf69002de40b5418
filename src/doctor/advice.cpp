#include "doctor/advice.h"

#include <format>

namespace lockstep::doctor {
namespace {

using device::Driver;
using device::Fault;
using device::Stage;

std::string adviceFor(const Driver &driver, const Fault &fault) {
  std::string mend = "update or reinstall the driver";
  if (!driver.origin.empty())
    mend += std::format("; if you do not need it, {}", howToRemove(driver));
  if (fault.cause == Fault::Cause::Hang)
    return "on a slow or busy machine, raise the time-out. Otherwise restart the machine, or " +
           mend;
  if (fault.stage == Stage::Compare)
    return "do not trust this device's results. Undo any overclocking, and " + mend;
  if (fault.cause != Fault::Cause::Error && fault.cause != Fault::Cause::Garbage)
    return mend;
  if (fault.stage == Stage::Context)
    return "see whether another program holds the device or its memory, and restart the machine "
           "if the driver was just updated. Otherwise " +
           mend;
  if (fault.stage == Stage::Build)
    return "see that the temporary and cache folders can be written and are not full. Otherwise " +
           mend;
  return mend;
}

} // namespace

std::string describeWithStage(const Fault &fault) {
  if (fault.cause == Fault::Cause::Missing)
    return fault.describe();
  return std::format("{}, at the stage '{}'", fault.describe(), nameOf(fault.stage));
}

std::string howToRemove(const Driver &driver) {
  return driver.origin.ends_with(".icd")
             ? std::format("move {} out of its folder", driver.origin)
             : std::format("take {} out of {}", driver.library, driver.origin);
}

Problem problemOf(const Driver &driver, const Fault &fault, const std::string &test) {
  return {.message = std::format("{} {}{}", driver.name, describeWithStage(fault),
                                 test.empty() ? "" : std::format(" of the test '{}'", test)),
          .advice = adviceFor(driver, fault),
          .fault = fault,
          .test = test};
}

Problem noDeviceProblem(const Driver &driver) {
  std::string advice =
      "that is harmless if the machine has no such hardware. If it has, see that "
      "its kernel module is loaded and, in a container, that the device is passed in";
  if (driver.library.contains("Rusticl"))
    advice = "it offers only those that RUSTICL_ENABLE names, such as radeonsi, iris or llvmpipe";
  return {.kind = Problem::Kind::NoDevice,
          .message = driver.name + " has no device",
          .advice = std::move(advice)};
}

} // namespace lockstep::doctor
