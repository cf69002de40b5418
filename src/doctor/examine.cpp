#include "doctor/examine.h"

#include "device/installed.h"
#include "device/survey.h"
#include "doctor/cache.h"
#include "doctor/examine_driver.h"
#include "doctor/machine.h"
#include "doctor/together.h"
#include "support/parallel.h"

#include <algorithm>

namespace lockstep::doctor {
namespace {

using device::Driver;

bool hasOpenClDevice(const DriverReport &entry) {
  return entry.driver.kind != Driver::Kind::Cuda && !entry.devices.empty();
}

/// The loader stands in for the drivers where none is registered. It is not worth listing if it
/// knows of none either.
bool isIdleLoader(const DriverReport &entry) {
  return entry.driver.kind == Driver::Kind::Loader && entry.devices.empty() && !entry.isBroken();
}

Problem noDriverProblem(const Report &report) {
  const bool hasAny = std::ranges::any_of(report.drivers, [](const DriverReport &entry) {
    return entry.driver.kind != Driver::Kind::Cuda;
  });
  return {.kind = Problem::Kind::NoDriver,
          .message = hasAny ? "no OpenCL driver offers a device" : "no OpenCL driver is registered",
          .advice = howToInstallDriver()};
}

/// Gives what the report rests on, unless some of that is not known.
std::optional<device::Footprint> examineAll(const std::vector<Driver> &drivers,
                                            const Options &options, Report &report) {
  const auto registered = std::ranges::count(drivers, Driver::Kind::Icd, &Driver::kind);
  std::future<Trial> loader;
  std::future<std::vector<Problem>> warnings;
  if (options.examinesOpenCl) {
    loader = std::async(std::launch::async, [&] {
      return tryTogether({device::openClLoader()}, registered > 1, options);
    });
    warnings = std::async(std::launch::async, [&] { return machineWarnings(drivers, options); });
  }

  std::vector<device::Footprint> footprints;
  std::size_t index = 0;
  device::SeenLibraries seen;
  for (auto &[entry, footprint] :
       inParallel(drivers, [&](const Driver &driver) { return examineDriver(driver, options); })) {
    if (!entry || isIdleLoader(*entry) ||
        (!entry->devices.empty() && seen.isRepeat(entry->devices.front().info)))
      continue;
    for (DeviceReport &device : entry->devices)
      device.index = index++;
    report.drivers.push_back(std::move(*entry));
    footprints.push_back(std::move(footprint));
  }
  if (options.examinesOpenCl) {
    const Trial trial = loader.get();
    const bool loaderIsListed = std::ranges::any_of(report.drivers, [](const DriverReport &entry) {
      return entry.driver.kind == Driver::Kind::Loader && entry.isBroken();
    });
    if (!loaderIsListed)
      judgeLoader(trial, options, report);
    if (!loaderIsListed && std::ranges::none_of(report.drivers, hasOpenClDevice))
      report.problems.push_back(noDriverProblem(report));
    report.problems.append_range(warnings.get());
    footprints.push_back(trial.footprint);
  }

  device::Footprint all;
  for (const device::Footprint &footprint : footprints) {
    if (footprint.files.empty())
      return std::nullopt;
    all.files.append_range(footprint.files);
    all.variables.append_range(footprint.variables);
  }
  return all;
}

bool testedEveryDevice(const DriverReport &entry) {
  return std::ranges::all_of(entry.devices, &DeviceReport::isHealthy);
}

} // namespace

device::WorkerOptions Options::forWorker() const {
  using Clock = std::chrono::steady_clock;
  const auto time = std::min<device::Seconds>(timeout, std::chrono::years(1));
  return {.timeout = time,
          .deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(time),
          .program = worker};
}

Report examine(const Options &options) {
  std::vector<Driver> drivers = device::machineDrivers();
  std::erase_if(drivers, [&](const Driver &driver) {
    return !(driver.kind == Driver::Kind::Cuda ? options.examinesCuda : options.examinesOpenCl);
  });
  // A launch file may read any number of other files.
  const bool isCacheable = options.selfTests.empty();
  const Cache cache(drivers, options);
  if (isCacheable && options.usesCache)
    if (std::optional<Report> cached = cache.read())
      return std::move(*cached);

  Report report;
  const std::optional<device::Footprint> footprint = examineAll(drivers, options, report);
  const bool isWorthKeeping = footprint && report.isSound() && !report.drivers.empty() &&
                              std::ranges::all_of(report.drivers, testedEveryDevice);
  if (isCacheable && isWorthKeeping)
    cache.write(report, *footprint);
  else if (!report.isSound())
    cache.forget();
  return report;
}

} // namespace lockstep::doctor
