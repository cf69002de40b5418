#include "doctor/examine_driver.h"

#include "device/survey.h"
#include "doctor/advice.h"
#include "doctor/machine.h"
#include "doctor/self_test.h"
#include "doctor/users_tests.h"

#include <format>

namespace lockstep::doctor {
namespace {

using device::Failure;
using device::Fault;
using Kind = Problem::Kind;

class DeviceExaminer {
public:
  DeviceExaminer(const device::Driver &driver, DeviceReport &report)
      : driver_(driver), report_(report) {}

  void examine(device::Library &library, std::size_t place, const Options &options) {
    const device::DeviceInfo &info = report_.info;
    if (!info.isAvailable)
      return leaveUntested("is marked as not available",
                           "see whether it is off, or held by another program");
    std::shared_ptr<device::Session> session;
    if (!passes("", [&] { session = library.open(place); }))
      return;
    if (!info.hasCompiler)
      return leaveUntested("has no compiler", "it can run only binaries that were built elsewhere");
    SelfTester tester(session, info);
    for (const KnownAnswer &test : knownAnswersFor(info))
      // What fails the simplest test would fail the rest.
      if (!passes(test.name, [&] { tester.run(test); }) && (report_.passed.empty() || hasHung_))
        return;
    for (const launch::TestFile &file : options.selfTests) {
      if (file.api != info.api || hasHung_)
        continue;
      const std::optional<Problem> problem = runSelfTest(file, driver_, info, *session);
      hasHung_ = problem && problem->fault && problem->fault->cause == Fault::Cause::Hang;
      if (problem)
        report_.problems.push_back(*problem);
      else
        report_.passed.push_back(file.path);
    }
  }

  [[nodiscard]] bool hasHung() const { return hasHung_; }

  void leaveUntested(std::string_view because, std::string advice) {
    report_.problems.push_back(
        {.kind = Kind::Untested,
         .message = std::format("{} {}, so no kernel was run on it", report_.info.name, because),
         .advice = std::move(advice)});
  }

private:
  bool passes(const std::string &test, const auto &step) {
    try {
      step();
    } catch (const Failure &failure) {
      hasHung_ = failure.fault.cause == Fault::Cause::Hang;
      // CUDA's driver comes without a compiler, which few programs need.
      if (failure.fault.cause == Fault::Cause::Missing &&
          failure.fault.stage == device::Stage::Build)
        leaveUntested("has no compiler here", failure.fault.detail);
      else
        report_.problems.push_back(problemOf(driver_, failure.fault, test));
      return false;
    }
    if (!test.empty())
      report_.passed.push_back(test);
    return true;
  }

  const device::Driver &driver_;
  DeviceReport &report_;
  bool hasHung_ = false;
};

/// Gives whether time is left.
bool examineDevices(const device::Listing &listing, const Options &options, DriverReport &report) {
  bool hasHung = false;
  for (std::size_t place = 0; place < listing.devices.size(); ++place) {
    report.devices.push_back({.info = listing.devices[place]});
    DeviceExaminer examiner(listing.driver, report.devices.back());
    if (hasHung)
      examiner.leaveUntested("comes after a device that used up the time", "raise the time-out");
    else
      examiner.examine(*listing.library, place, options);
    hasHung = hasHung || examiner.hasHung();
  }
  return !hasHung;
}

} // namespace

Examined examineDriver(const device::Driver &driver, const Options &options) {
  DriverReport report = {.driver = driver};
  if (driver.library.empty()) {
    report.problems.push_back({.kind = Kind::EmptyRegistration,
                               .message = driver.origin + " is empty, or cannot be read",
                               .advice = "it must be readable by all, and name the driver's "
                                         "library on its first line; reinstall or delete it"});
    return {.report = report};
  }
  const device::Listing listing = device::listDevices(driver, options.forWorker());
  if (listing.isAbsent())
    return {};
  if (listing.fault) {
    if (listing.fault->cause == Fault::Cause::NoWorker)
      throw Failure(*listing.fault);
    report.problems.push_back(
        explainMissing(driver, *listing.fault).value_or(problemOf(driver, *listing.fault, "")));
    return {.report = report};
  }
  if (listing.devices.empty())
    report.problems.push_back(noDeviceProblem(driver));

  device::Footprint footprint;
  try {
    if (examineDevices(listing, options, report) && !report.isBroken())
      footprint = listing.library->footprint();
  } catch (const Failure &failure) {
    report.problems.push_back(problemOf(driver, failure.fault, ""));
  }
  if (!footprint.printed.empty())
    report.problems.push_back(
        {.kind = Kind::PrintsToStdout,
         .message = std::format("{} writes to its program's standard output: \"{}\"", driver.name,
                                footprint.printed.substr(0, footprint.printed.find('\n'))),
         .advice = "this spoils output that another program reads; turn off the driver's "
                   "debugging options, or update it"});
  return {.report = std::move(report), .footprint = std::move(footprint)};
}

} // namespace lockstep::doctor
