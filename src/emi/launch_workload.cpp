#include "emi/workload.h"

#include "reduce/target.h"
#include "run/compare.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::emi {
namespace {

constexpr device::Seconds usualTimeout{30};

/// As a program that made the launch would end.
Outcome failureOf(const reduce::Observation &seen) {
  const std::optional<device::Fault> &fault = seen.result.fault;
  const bool endsQuietly = fault && fault->cause == device::Fault::Cause::Exit && fault->code == 0;
  return {seen.symptom->kind == reduce::Symptom::Kind::Timeout ? Result::BadTimeout
          : endsQuietly                                        ? Result::BadNoOutput
                                                               : Result::BadExitCode,
          seen.symptom->text()};
}

/// A driver whose cache mistakes one source for another gives the wrong kernel.
bool isAnotherVariant(const reduce::Observation &seen, const launch::Test &test,
                      const std::string &array) {
  const auto kernel = std::ranges::find(seen.kernels, test.kernel, &device::KernelInfo::name);
  if (array.empty() || kernel == seen.kernels.end() || !kernel->parameters ||
      kernel->parameters->empty())
    return false;
  const std::string &last = kernel->parameters->back().name;
  return !last.empty() && last != array;
}

/// A buffer that a launch file gives as bytes may hold structs.
launch::ElementLayout layoutOf(const Unit &unit, const launch::TestFile &file,
                               const launch::Test &test, const launch::Operand &output) {
  const std::vector<launch::Operand> &inputs = test.arguments.inputs;
  if (output.type == launch::Type{launch::Scalar::UChar} &&
      output.kind == launch::Operand::Kind::Buffer)
    return unit.injector.layoutOf(test.kernel,
                                  std::ranges::find(inputs, output.name, &launch::Operand::name) -
                                      inputs.begin());
  launch::ElementLayout layout = {.bytes = output.type.bytes(file.api), .fields = {}};
  for (unsigned lane = 0; lane < output.type.lanes; ++lane)
    layout.fields.push_back({lane * launch::bytesOf(output.type.scalar), output.type.scalar});
  return layout;
}

Outcome runVariant(const Workload &workload, const Variant &variant, reduce::Target &target) {
  Outcome outcome;
  for (const Unit &unit : workload.units) {
    launch::TestFile file = unit.variantOf(unit.launches.front(), variant);
    for (const launch::TestFile &other : unit.launches | std::views::drop(1))
      file.tests.push_back(unit.variantOf(other, variant).tests.front());
    for (const auto &[test, seen] : std::views::zip(file.tests, target.test(file))) {
      if (isAnotherVariant(seen, test, unit.injector.deadArrayOf(test.kernel, variant.block)))
        return {Result::BadIdentifier, "the driver has built another variant than it was given"};
      if (seen.symptom)
        return failureOf(seen);
      if (!seen.hasRun())
        throw InputError(std::format("{} cannot run {}: {}", target.device().driver.name,
                                     file.labelOf(test), seen.result.message));
      for (const auto &[output, found] : std::views::zip(run::outputsOf(test), seen.result.outputs))
        outcome.outputs[std::format("{} of {}", found.name, file.labelOf(test))].push_back(
            {layoutOf(unit, file, test, *output),
             0,
             {reinterpret_cast<const char *>(found.data.data()), found.data.size()}});
    }
  }
  if (outcome.outputs.empty())
    throw InputError("it has no output to compare; printed text does not count");
  return outcome;
}

} // namespace

Workload launchWorkload(const launch::TestFile &file, const device::Device &device,
                        Timeout timeout) {
  if (file.tests.empty())
    throw InputError("it has no [test] to run");
  reduce::Oracle oracle;
  auto [units, doubts] = checkLaunches({file}, oracle);
  return {.name = std::filesystem::path(file.path).stem(),
          .units = std::move(units),
          .doubts = std::move(doubts),
          .device = device,
          .makeRunner =
              [device, timeout](const Workload &workload) {
                return [&workload, target = reduce::Target(device, timeout.value_or(usualTimeout))](
                           const Variant &variant) mutable {
                  return runVariant(workload, variant, target);
                };
              },
          .isReentrant = true};
}

} // namespace lockstep::emi
