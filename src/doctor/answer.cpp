#include "doctor/answer.h"

#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::doctor {

Answer answer(const Report &report, const Requirements &requirements) {
  const bool wantsCuda = requirements.api() == launch::Api::Cuda;
  const bool hasDevice = std::ranges::any_of(report.drivers, [&](const DriverReport &driver) {
    return !driver.devices.empty() && driver.devices.front().info.api == requirements.api();
  });
  Answer result;
  const auto tell = [&](const Problem &problem) {
    std::string line = std::format("{}. What to do: {}", problem.message, problem.advice);
    if (!std::ranges::contains(result.reasons, line))
      result.reasons.push_back(std::move(line));
  };
  for (const DriverReport &driver : report.drivers) {
    if ((driver.driver.kind == device::Driver::Kind::Cuda) != wantsCuda)
      continue;
    if (driver.devices.empty() && (driver.isBroken() || !hasDevice))
      std::ranges::for_each(driver.problems, tell);
    for (std::size_t place = 0; place < driver.devices.size(); ++place) {
      const DeviceReport &device = driver.devices[place];
      if (const auto unmet = requirements.shortfalls(device.info); !unmet.empty())
        result.reasons.push_back(std::format("{} of {} does not meet {}", device.info.name,
                                             driver.driver.name, join(unmet, ", ")));
      else if (const Problem *const obstacle = report.obstacleTo(driver, device))
        tell(*obstacle);
      else
        result.usable.push_back({.driver = &driver, .place = place});
    }
  }
  for (const Problem &problem : report.problems)
    if (!wantsCuda && problem.kind != Problem::Kind::LoaderAtRisk)
      tell(problem);
  if (result.reasons.empty())
    result.reasons.emplace_back("no CUDA driver is installed. What to do: install NVIDIA's driver");

  if (!result.usable.empty())
    result.reasons.clear();
  std::ranges::stable_partition(result.usable, [](const Answer::Usable &usable) {
    return usable.device().info.type == device::DeviceType::Gpu;
  });
  return result;
}

} // namespace lockstep::doctor
