#include "doctor/report.h"

#include <algorithm>
#include <array>
#include <utility>

namespace lockstep::doctor {
namespace {

bool onlyWarn(const std::vector<Problem> &problems) {
  return std::ranges::all_of(problems, &Problem::isWarning);
}

const Problem *find(const std::vector<Problem> &problems, Problem::Kind kind) {
  const auto found = std::ranges::find(problems, kind, &Problem::kind);
  return found == problems.end() ? nullptr : &*found;
}

} // namespace

std::string_view nameOf(Problem::Kind kind) {
  constexpr std::array names = {"driver-fault",       "failed-test",        "empty-registration",
                                "missing-library",    "wrong-architecture", "missing-dependency",
                                "no-loader",          "no-driver",          "loader-fault",
                                "hidden-from-loader", "fail-together",      "no-device",
                                "untested",           "unregistered",       "no-permission",
                                "prints-to-stdout",   "loader-at-risk"};
  return names.at(std::to_underlying(kind));
}

bool DriverReport::isBroken() const {
  return !onlyWarn(problems) || !std::ranges::all_of(devices, onlyWarn, &DeviceReport::problems);
}

bool Report::isSound() const {
  return onlyWarn(problems) && std::ranges::none_of(drivers, &DriverReport::isBroken);
}

const Problem *Report::obstacleTo(const DriverReport &driver, const DeviceReport &device) const {
  if (!device.isHealthy())
    return &device.problems.front();
  if (device.info.api != launch::Api::OpenCL)
    return nullptr;
  for (const Problem::Kind kind : {Problem::Kind::NoLoader, Problem::Kind::LoaderFault})
    if (const Problem *const problem = find(problems, kind))
      return problem;
  return find(driver.problems, Problem::Kind::HiddenFromLoader);
}

} // namespace lockstep::doctor
