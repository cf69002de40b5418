#include "report/doctor.h"

#include "report/fault.h"

#include <algorithm>

namespace lockstep::report {
namespace {

Json listOf(const auto &items, const auto &convert) {
  Json list = Json::array();
  for (const auto &item : items)
    list.push_back(convert(item));
  return list;
}

Json jsonOf(const doctor::Problem &problem) {
  return {{"kind", doctor::nameOf(problem.kind)},
          {"severity", problem.isWarning() ? "warning" : "error"},
          {"message", problem.message},
          {"advice", problem.advice},
          {"test", problem.test},
          {"fault", problem.fault ? toJson(*problem.fault) : Json()}};
}

Json deviceJson(const doctor::DeviceReport &device) {
  const device::DeviceInfo &info = device.info;
  const bool isCuda = info.api == launch::Api::Cuda;
  return {{"index", device.index},
          {"name", info.name},
          {"healthy", device.isHealthy()},
          {"api", isCuda ? "cuda" : "opencl"},
          {"type", device::nameOf(info.type)},
          {"platform", info.platform},
          {"vendor", info.vendor},
          {"vendorId", info.vendorId},
          {"driverVersion", info.driverVersion},
          {"version", device::textOf(info.version)},
          {"languages", listOf(info.languages, device::textOf)},
          {"computeCapability", isCuda ? Json(device::textOf(info.capability)) : Json()},
          {"computeUnits", info.computeUnits},
          {"globalMemory", info.globalBytes},
          {"localMemory", info.localBytes},
          {"constantMemory", info.constantBytes},
          {"largestBuffer", info.largestBufferBytes},
          {"largestGroup", info.largestGroup},
          {"extensions", info.extensions},
          {"features", info.features},
          {"passed", device.passed},
          {"problems", listOf(device.problems, jsonOf)}};
}

Json driverJson(const doctor::DriverReport &entry) {
  std::string state(stateOf(entry));
  std::ranges::replace(state, ' ', '-');
  return {{"name", entry.driver.name},
          {"state", state},
          {"library", entry.driver.library},
          {"origin", entry.driver.origin},
          {"devices", listOf(entry.devices, deviceJson)},
          {"problems", listOf(entry.problems, jsonOf)}};
}

} // namespace

Json toJson(const Diagnosis &diagnosis) {
  const auto &[report, answer, requirements] = diagnosis;
  return {
      {"drivers", listOf(report.drivers, driverJson)},
      {"problems", listOf(report.problems, jsonOf)},
      {"requirements", requirements},
      {"usable", listOf(answer.usable, [](const auto &usable) { return usable.device().index; })},
      {"reasons", answer.reasons},
      {"loaderIsSafe", report.loaderIsSafe},
      {"cached", report.isCached}};
}

} // namespace lockstep::report
