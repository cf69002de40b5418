#include "reduce/target.h"

#include "device/serve.h"
#include "run/run.h"

#include <format>

#include <sys/resource.h>

namespace lockstep::reduce {
namespace {

using run::Outcome;

/// Drivers leak.
constexpr unsigned buildsForWorker = 400;
constexpr device::Seconds longestLoad{60};

Observation judge(run::TestResult result, const run::BuildResult *build) {
  Observation seen = {.result = std::move(result)};
  const std::optional<device::Fault> &fault = seen.result.fault;
  if (fault &&
      (fault->stage < device::Stage::Build || fault->cause == device::Fault::Cause::NoWorker))
    throw InputError(seen.result.message);
  if (build != nullptr)
    seen.kernels = build->kernels;
  if (fault && seen.result.outcome >= Outcome::Failed) {
    seen.symptom = symptomOf(*fault);
    seen.output = fault->output;
  } else if (seen.result.outcome == Outcome::Failed) {
    seen.symptom = Symptom();
  } else if (!fault && seen.result.outcome == Outcome::Error && build != nullptr &&
             !build->succeeded) {
    seen.symptom = symptomOf(*build);
    for (const compile::Diagnostic &diagnostic : build->diagnostics)
      seen.output += std::format("line {}: {}\n", diagnostic.line, diagnostic.message);
  }
  return seen;
}

} // namespace

Target::Target(device::Device device, device::Seconds timeout)
    : device_(std::move(device)), timeout_(timeout) {
  device_.library.reset();
}

std::vector<Observation> Target::test(const launch::TestFile &file) {
  if (++builds_ % buildsForWorker == 0)
    session_.reset();
  try {
    if (!session_)
      session_ =
          device::loadInWorker({device_.driver}, {.timeout = timeout_, .startTimeout = longestLoad})
              ->open(device_.place);
  } catch (const device::Failure &failure) {
    throw InputError(std::format("{} {}", device_.driver.name, failure.fault.describe()));
  }
  run::FileResult ran = run::runFile(file, device_.info, *session_);
  std::vector<Observation> seen;
  seen.reserve(ran.tests.size());
  naming(device_.driver.name, [&] {
    for (run::TestResult &result : ran.tests)
      seen.push_back(judge(std::move(result), ran.builds.empty() ? nullptr : &ran.builds.front()));
  });
  return seen;
}

std::vector<device::Device> realDevices(const std::string &wish, launch::Api api) {
  device::Choice choice = device::choose({wish}, api, {});
  std::erase_if(choice.devices, [](const device::Device &each) {
    return each.driver.kind == device::Driver::Kind::Simulator;
  });
  if (choice.devices.empty() && !choice.broken.empty())
    throw InputError(std::format("{} {}", choice.broken.front().driver.name,
                                 choice.broken.front().fault.describe()));
  for (device::Device &each : choice.devices)
    each.library.reset();
  return std::move(choice.devices);
}

std::string noOptimisation(launch::Api api) {
  return api == launch::Api::Cuda ? "-G" : "-cl-opt-disable";
}

launch::TestFile withOptions(launch::TestFile file, const std::vector<std::string> &options) {
  file.options.append_range(options);
  return file;
}

DriverSettings::DriverSettings() {
  for (const auto &[name, value] : {std::pair("POCL_KERNEL_CACHE", "0"),
                                    {"POCL_CACHE_DIR", cache_.path().c_str()},
                                    {"CUDA_CACHE_DISABLE", "1"},
                                    {"MESA_SHADER_CACHE_DISABLE", "true"},
                                    {"NEO_CACHE_PERSISTENT", "0"},
                                    {device::crashStackVariable, "1"}})
    setenv(name, value, 1);
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
}

} // namespace lockstep::reduce
