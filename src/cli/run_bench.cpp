#include "cli/run_bench.h"

#include "protocol/messages.h"
#include "run/compare.h"
#include "run/save.h"
#include "support/error.h"

#include <algorithm>
#include <format>

namespace lockstep::cli {
namespace {

using launch::Api;
using run::Outcome;

run::FileResult withoutTests(const std::string &device, run::TestResult why) {
  why.name = "every test";
  return {.device = device, .tests = {std::move(why)}};
}

run::FileResult withFault(const std::string &device, const device::Fault &fault, bool isSimulator) {
  run::TestResult why;
  run::noteFault(fault, isSimulator, why);
  return withoutTests(device, std::move(why));
}

std::optional<Outcome> judge(const std::string &findings) {
  switch (readFindings(findings).verdict) {
  case verify::Verdict::Defect: return Outcome::Defect;
  case verify::Verdict::Unknown: return Outcome::Undecided;
  case verify::Verdict::Error: return Outcome::Error;
  case verify::Verdict::Verified: break;
  }
  return std::nullopt;
}

} // namespace

verify::KernelResult readFindings(const std::string &findings) {
  return std::get<verify::KernelResult>(protocol::decode(findings));
}

void RunBench::addPlaces(const std::string &wish, Api api, Places &places) const {
  device::Choice choice;
  try {
    choice = device::choose({wish}, api, settings_.worker);
  } catch (const InputError &unmet) {
    // A folder may hold both languages, and a device take only one.
    try {
      std::ignore =
          device::choose({wish}, api == Api::Cuda ? Api::OpenCL : Api::Cuda, settings_.worker);
    } catch (const InputError &) {
      throw InputError(unmet.what());
    }
    places.unusable.push_back(withoutTests(
        wish,
        {.outcome = Outcome::Skipped,
         .message = std::format("it does not run {}", api == Api::Cuda ? "CUDA" : "OpenCL")}));
  }
  for (device::Device &device : choice.devices)
    if (std::ranges::none_of(places.usable, [&](const Place &known) {
          return known.device.driver == device.driver && known.device.place == device.place;
        }))
      places.usable.push_back({std::move(device)});
  for (const auto &[driver, fault] : choice.broken) {
    if (std::ranges::contains(places.unusable, driver.name, &run::FileResult::device))
      continue;
    places.unusable.push_back(
        withFault(driver.name, fault, driver.kind == device::Driver::Kind::Simulator));
    // What an uninstalled driver left behind is not among all the devices.
    if (wish == "all" && fault.cause == device::Fault::Cause::Missing)
      places.unusable.back().tests.front().outcome = Outcome::Skipped;
  }
}

RunBench::Places &RunBench::placesFor(Api api) {
  if (const auto known = places_.find(api); known != places_.end())
    return known->second;
  Places places;
  for (const std::string &wish : settings_.devices)
    addPlaces(wish, api, places);
  for (Place &place : places.usable) {
    const std::string &driver = place.device.driver.name;
    const auto namesakes = std::ranges::count(
        places.usable, driver, [](const Place &other) { return other.device.driver.name; });
    place.label = namesakes == 1 ? driver
                                 : std::format("{} {} ({})", driver, place.device.place,
                                               place.device.info.name);
  }
  return places_[api] = std::move(places);
}

run::FileResult RunBench::runOn(Place &place, const launch::TestFile &file) const {
  run::Options options = settings_.options;
  options.judge = judge;
  options.isSimulator = place.device.driver.kind == device::Driver::Kind::Simulator;
  try {
    if (!place.session)
      place.session = place.device.open();
  } catch (const device::Failure &failure) {
    return withFault(place.label, failure.fault, options.isSimulator);
  }
  run::FileResult result = run::runFile(file, place.device.info, *place.session, options);
  result.device = place.label;
  return result;
}

std::vector<run::FileResult> RunBench::run(const launch::TestFile &file) {
  if (!settings_.options.tests.empty() && run::selectedTests(file, settings_.options).empty())
    return {};
  Places &places = placesFor(file.api);
  std::vector<run::FileResult> results;
  results.reserve(places.usable.size());
  for (Place &place : places.usable)
    results.push_back(runOn(place, file));
  run::compareDevices(file, results, settings_.options.mostListed);
  run::saveOutputs(file, results, settings_.overwrites);
  results.append_range(places.unusable);
  for (run::FileResult &result : results) {
    result.file = file.path;
    for (run::TestResult &test : result.tests)
      for (run::OutputResult &output : test.outputs)
        output.data = launch::Bytes();
  }
  return results;
}

} // namespace lockstep::cli
