#include "doctor/together.h"

#include "doctor/advice.h"
#include "doctor/machine.h"
#include "doctor/self_test.h"
#include "support/parallel.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::doctor {
namespace {

using device::Driver;
using Drivers = std::vector<Driver>;
using Kind = Problem::Kind;

Drivers registered(const Report &report, bool broken) {
  Drivers drivers;
  for (const DriverReport &entry : report.drivers)
    if (entry.driver.kind == Driver::Kind::Icd && entry.isBroken() == broken)
      drivers.push_back(entry.driver);
  return drivers;
}

std::string namesOf(const Drivers &drivers) {
  return join(drivers | std::views::transform(&Driver::name), " and ");
}

Problem clashOf(const Drivers &drivers, const device::Fault &fault) {
  return {.kind = Kind::FailTogether,
          .message = std::format("{} each work alone, but in one process a driver {}",
                                 namesOf(drivers), describeWithStage(fault)),
          .advice = std::format("they may bring different versions of one library, such as LLVM. "
                                "Update them, or keep one: for instance, {}",
                                howToRemove(drivers.back())),
          .fault = fault};
}

/// Pairs of sound drivers that fail together, or else all of them if they do.
std::vector<Problem> findClashes(const Drivers &sound, const Options &options) {
  constexpr std::size_t mostPaired = 6;
  if (sound.size() < 2)
    return {};
  // The first to be loaded supplies the symbols that both define, and loaders differ in their
  // order.
  const auto faultOf = [&](const Drivers &drivers) {
    const std::vector<Drivers> orders = {drivers, {drivers.rbegin(), drivers.rend()}};
    const auto trials =
        inParallel(orders, [&](const Drivers &order) { return tryTogether(order, true, options); });
    return trials[0].fault ? trials[0].fault : trials[1].fault;
  };
  const std::optional<device::Fault> ofAll = faultOf(sound);
  if (!ofAll)
    return {};
  std::vector<Drivers> pairs;
  if (sound.size() > 2 && sound.size() <= mostPaired)
    for (std::size_t second = 1; second < sound.size(); ++second)
      for (std::size_t first = 0; first < second; ++first)
        pairs.push_back({sound[first], sound[second]});
  std::vector<Problem> clashes;
  for (const auto &[pair, fault] : std::views::zip(pairs, inParallel(pairs, faultOf)))
    if (fault)
      clashes.push_back(clashOf(pair, *fault));
  if (clashes.empty())
    clashes.push_back(clashOf(sound, *ofAll));
  return clashes;
}

void findHidden(const std::vector<device::DeviceInfo> &listed, Report &report) {
  for (DriverReport &entry : report.drivers) {
    const auto isListed = [&](const DeviceReport &device) {
      return std::ranges::contains(listed, device.info.platform, &device::DeviceInfo::platform);
    };
    if (entry.driver.kind == Driver::Kind::Icd && !std::ranges::all_of(entry.devices, isListed))
      entry.problems.push_back(
          {.kind = Kind::HiddenFromLoader,
           .message = std::format("the OpenCL loader passes over {}, so programs do not see it",
                                  entry.driver.name),
           .advice = howToUnhide(entry.driver)});
  }
}

} // namespace

Trial tryTogether(const Drivers &drivers, bool launches, const Options &options) {
  Trial trial;
  try {
    const auto library = device::loadInWorker(drivers, options.forWorker());
    trial.devices = library->devices();
    for (const auto &[place, info] : std::views::enumerate(*trial.devices))
      if (launches && info.isAvailable && info.hasCompiler)
        SelfTester(library->open(place), info).run(knownAnswersFor(info).front());
    trial.footprint = library->footprint();
  } catch (const device::Failure &failure) {
    trial.fault = failure.fault;
  }
  return trial;
}

void judgeLoader(const Trial &loader, const Options &options, Report &report) {
  const Drivers broken = registered(report, true);
  const Drivers sound = registered(report, false);
  if (loader.devices)
    findHidden(*loader.devices, report);
  report.loaderIsSafe = !loader.fault;
  if (!loader.fault)
    return;
  if (loader.fault->cause == device::Fault::Cause::Missing) {
    report.problems.push_back({.kind = Kind::NoLoader,
                               .message = "the OpenCL loader " + loader.fault->describe(),
                               .advice = howToInstallLoader(),
                               .fault = loader.fault});
    return;
  }

  const std::vector<Problem> clashes = findClashes(sound, options);
  report.problems.append_range(clashes);
  const std::string message =
      "a program that tried every device through the loader " + describeWithStage(*loader.fault);
  if (!broken.empty() && !sound.empty())
    report.problems.push_back(
        {.kind = Kind::LoaderAtRisk,
         .message = message,
         .advice =
             std::format("the loader puts {} into every OpenCL program. Until that is mended, "
                         "set OCL_ICD_VENDORS to a folder with only the working .icd files",
                         namesOf(broken)),
         .fault = loader.fault});
  else if (broken.empty() && clashes.empty())
    report.problems.push_back(
        {.kind = Kind::LoaderFault,
         .message = message + ", though the drivers work without the loader",
         .advice = "unset OPENCL_LAYERS, see that no other loader comes first on the library "
                   "path, or " +
                   howToInstallLoader(),
         .fault = loader.fault});
}

} // namespace lockstep::doctor
