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
using device::Fault;
using Entries = std::vector<const DriverReport *>;
using Kind = Problem::Kind;

struct Clash {
  Entries entries;
  Fault fault;
};

Entries registered(const Report &report, const auto &fits) {
  Entries entries;
  for (const DriverReport &entry : report.drivers)
    if (entry.driver.kind == Driver::Kind::Icd && fits(entry))
      entries.push_back(&entry);
  return entries;
}

std::string namesOf(const Entries &entries) {
  const auto name = [](const DriverReport *entry) { return entry->driver.name; };
  return join(entries | std::views::transform(name), " and ");
}

/// Those with a device that the trial did not list.
Entries lostIn(const Trial &trial, const Entries &entries) {
  if (!trial.devices)
    return {};
  std::vector<device::DeviceInfo> listed = *trial.devices;
  Entries lost;
  for (const DriverReport *entry : entries) {
    for (const DeviceReport &device : entry->devices) {
      const auto match = std::ranges::find_if(listed, [&](const device::DeviceInfo &info) {
        return info.platform == device.info.platform && info.name == device.info.name;
      });
      if (match != listed.end())
        listed.erase(match);
      else if (!std::ranges::contains(lost, entry))
        lost.push_back(entry);
    }
  }
  return lost;
}

std::optional<Fault> faultIn(const Trial &trial, const Entries &entries) {
  const Entries lost = lostIn(trial, entries);
  if (trial.fault || lost.empty())
    return trial.fault;
  return Fault{.cause = Fault::Cause::Garbage,
               .stage = device::Stage::Enumerate,
               .detail = std::format("a device of {} is missing", namesOf(lost))};
}

std::optional<Fault> faultTogether(const Entries &entries, const Options &options) {
  std::vector<Driver> drivers;
  for (const DriverReport *entry : entries)
    drivers.push_back(entry->driver);
  // The first to be loaded supplies the symbols that both define, and loaders differ in their
  // order.
  const std::vector<std::vector<Driver>> orders = {drivers, {drivers.rbegin(), drivers.rend()}};
  const auto faults = inParallel(orders, [&](const std::vector<Driver> &order) {
    return faultIn(tryTogether(order, true, options), entries);
  });
  return faults[0] ? faults[0] : faults[1];
}

/// Pairs of sound drivers that fail together, or else all of them if they do.
std::vector<Clash> findClashes(const Entries &sound, const Options &options) {
  constexpr std::size_t mostPaired = 6;
  const std::optional<Fault> ofAll =
      sound.size() < 2 ? std::nullopt : faultTogether(sound, options);
  if (!ofAll)
    return {};
  std::vector<Entries> pairs;
  if (sound.size() > 2 && sound.size() <= mostPaired)
    for (std::size_t second = 1; second < sound.size(); ++second)
      for (std::size_t first = 0; first < second; ++first)
        pairs.push_back({sound[first], sound[second]});
  const auto faults =
      inParallel(pairs, [&](const Entries &pair) { return faultTogether(pair, options); });
  std::vector<Clash> clashes;
  for (const auto &[pair, fault] : std::views::zip(pairs, faults))
    if (fault)
      clashes.push_back({pair, *fault});
  if (clashes.empty())
    clashes.push_back({sound, *ofAll});
  return clashes;
}

Problem problemOf(const Clash &clash) {
  return {.kind = Kind::FailTogether,
          .message = std::format("{} each work alone, but in one process a driver {}",
                                 namesOf(clash.entries), describeWithStage(clash.fault)),
          .advice = std::format("they may bring different versions of one library, such as LLVM. "
                                "Update them, or keep one: for instance, {}",
                                howToRemove(clash.entries.back()->driver)),
          .fault = clash.fault};
}

/// Whether it gets as far as running, and so can harm its process.
bool misbehaves(const DriverReport &entry) {
  return entry.isBroken() &&
         (!entry.devices.empty() ||
          std::ranges::contains(entry.problems, Kind::DriverFault, &Problem::kind));
}

} // namespace

Trial tryTogether(const std::vector<Driver> &drivers, bool launches, const Options &options) {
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
  const Entries broken = registered(report, misbehaves);
  const Entries sound = registered(report, std::not_fn(&DriverReport::isBroken));
  const std::optional<Fault> fault = faultIn(loader, sound);
  report.loaderIsSafe = !fault && broken.empty();
  if (!fault)
    return;
  if (fault->cause == Fault::Cause::Missing) {
    report.problems.push_back({.kind = Kind::NoLoader,
                               .message = "the OpenCL loader " + fault->describe(),
                               .advice = howToInstallLoader(),
                               .fault = fault});
    return;
  }

  const std::vector<Clash> clashes = findClashes(sound, options);
  report.problems.append_range(
      clashes | std::views::transform([](const Clash &clash) { return problemOf(clash); }));
  const std::string message =
      "with all drivers together, the OpenCL loader " + describeWithStage(*fault);
  if (!broken.empty() && !sound.empty())
    report.problems.push_back(
        {.kind = Kind::LoaderAtRisk,
         .message = message,
         .advice =
             std::format("the loader puts {} into every OpenCL program. Until that is mended, "
                         "set OCL_ICD_VENDORS to a folder with only the working .icd files",
                         namesOf(broken)),
         .fault = fault});
  if (!broken.empty() || !clashes.empty())
    return;

  // No driver explains it.
  if (loader.fault)
    report.problems.push_back(
        {.kind = Kind::LoaderFault,
         .message = message + ", though they work without it",
         .advice = "unset OPENCL_LAYERS, see that no other loader comes first on the library "
                   "path, or " +
                   howToInstallLoader(),
         .fault = fault});
  const Entries lost = lostIn(loader, sound);
  for (DriverReport &entry : report.drivers)
    if (std::ranges::contains(lost, &entry))
      entry.problems.push_back(
          {.kind = Kind::HiddenFromLoader,
           .message = std::format("the OpenCL loader passes over {}, so programs do not see it",
                                  entry.driver.name),
           .advice = howToUnhide(entry.driver)});
}

} // namespace lockstep::doctor
