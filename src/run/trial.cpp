#include "run/trial.h"

#include "launch/contents.h"
#include "launch/syntax.h"
#include "run/compare.h"
#include "support/memory.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::run {
namespace {

using launch::Argument;
using launch::Operand;

Argument::Kind kindOf(const Binding &binding) {
  switch (binding.operand().kind) {
  case Operand::Kind::Value:
  case Operand::Kind::Struct: return Argument::Kind::Value;
  case Operand::Kind::Same:
  case Operand::Kind::Buffer: return Argument::Kind::Buffer;
  case Operand::Kind::Local: return Argument::Kind::Local;
  case Operand::Kind::Image: return Argument::Kind::Image;
  case Operand::Kind::Sampler: return Argument::Kind::Sampler;
  case Operand::Kind::Null: break;
  }
  return binding.parameter.kind == Argument::Kind::Local ? Argument::Kind::Local
                                                         : Argument::Kind::Null;
}

launch::Bytes dataAtLine(const Operand &operand, const launch::TestFile &file, bool isWhole) {
  try {
    return isWhole ? launch::wholeDataOf(operand, file) : launch::dataOf(operand, file);
  } catch (const InputError &error) {
    throw launch::LineError(operand.line, error.what());
  }
}

bool isGiven(const Operand *operand) {
  return operand != nullptr && (operand->contents.kind != launch::Contents::Kind::None ||
                                operand->kind == Operand::Kind::Struct);
}

/// The system would hand out more memory than it has, and then kill some process.
void checkRoomFor(const launch::Test &test, launch::Api api) {
  using enum launch::Contents::Kind;
  double bytes = 0;
  const auto add = [&](const Operand &operand, bool isHeld) {
    // One that is too large by itself gets a message of its own.
    if (isHeld && operand.bytes(api) <= launch::mostDataBytes)
      bytes += static_cast<double>(operand.bytes(api));
  };
  for (const launch::Operands *operands : {&test.arguments, &test.variables}) {
    for (const Operand &input : operands->inputs)
      add(input, input.contents.kind > Repeat);
    for (const Operand &output : operands->outputs) {
      add(output, true);
      add(output, output.contents.kind > Repeat || !output.contents.patches.empty());
    }
  }
  // The worker holds a copy.
  if (const double most = static_cast<double>(usableBytes()) / 2; bytes > most)
    throw InputError(std::format("its data takes {:.1f} GiB, and half of the memory here is "
                                 "{:.1f} GiB",
                                 bytes / 0x1p30, most / 0x1p30));
}

launch::Simulation simulationOf(const launch::SimulatorSettings &settings, const Options &options) {
  launch::Simulation simulation{.threads = options.threads,
                                .groups = settings.groups,
                                .interleaves = settings.interleaves,
                                .subGroupSize = settings.subGroupSize,
                                .stepsAfterDefect = settings.stepsAfterDefect,
                                .orderSeed = settings.orderSeed};
  Checks &checks = simulation.checks;
  checks.kinds = options.checks.value_or(settings.checks.value_or(checks.kinds));
  checks.tolerateBenignRaces = settings.toleratesBenignRaces;
  checks.racesBetweenGroups = settings.racesBetweenGroups;
  checks.lockStepWidth = settings.lockStepWidth;
  return simulation;
}

} // namespace

Trial::Trial(const launch::TestFile &file, const launch::Test &test,
             const std::vector<device::KernelInfo> &kernels, const Options &options)
    : file_(file), test_(test), mostListed_(options.mostListed),
      job_{.kernel = test.kernel,
           .dimensions = test.dimensions,
           .global = test.global,
           .local = test.local,
           .offset = test.offset,
           .sharedBytes = test.sharedBytes,
           .simulation = simulationOf(test.simulator, options)} {
  checkRoomFor(test, file.api);
  for (const Binding &binding : bindArguments(file, test, kernels))
    job_.arguments.push_back(prepare(binding, false));
  for (auto [argument, slot] : std::views::zip(job_.arguments, slots_))
    if (const Operand &operand = slot.binding.operand(); operand.kind == Operand::Kind::Same)
      argument = sharing(operand);
  for (const Binding &binding : bindVariables(file, test))
    job_.variables.push_back({binding.name, prepare(binding, true)});
}

Argument Trial::sharing(const Operand &operand) const {
  for (std::size_t place = 0; place < slots_.size(); ++place)
    if (const Operand &owner = slots_[place].binding.operand();
        owner.name == operand.sameAs && owner.kind == Operand::Kind::Buffer)
      return {
          .kind = Argument::Kind::Buffer, .bytes = job_.arguments[place].bytes, .sameAs = place};
  throw launch::LineError(operand.line,
                          std::format("no line of this test gives '{}' a buffer", operand.sameAs));
}

Argument Trial::prepare(Binding binding, bool isVariable) {
  const Operand &operand = binding.operand();
  Argument argument{.kind = kindOf(binding),
                    .bytes = operand.bytes(file_.api),
                    .image = operand.image,
                    .sampler = operand.sampler};
  Slot &slot = slots_.emplace_back(std::move(binding));
  const bool isMemory =
      argument.kind == Argument::Kind::Buffer || argument.kind == Argument::Kind::Image;
  if (isGiven(slot.binding.input)) {
    slot.input = dataAtLine(operand, file_, !isMemory);
    if (isMemory)
      argument.cells = launch::cellsOf(operand, file_.api);

  } else {
    // A variable that the test does not set starts with its initialiser.
    argument.isUninitialised = isMemory && (!isVariable || slot.binding.input != nullptr);
  }
  if (slot.binding.output != nullptr)
    prepareOutput(slot, argument.isUninitialised);
  argument.input = slot.input;
  argument.output = slot.output;
  return argument;
}

void Trial::prepareOutput(Slot &slot, bool startsEmpty) const {
  const Operand &output = *slot.binding.output;
  if (output.bytes(file_.api) > launch::mostDataBytes)
    throw launch::LineError(
        output.line, std::format("an output has at most {} GiB", launch::mostDataBytes >> 30U));
  slot.expected = dataAtLine(output, file_, !output.contents.patches.empty());
  slot.isPoisoned = startsEmpty;
  if (startsEmpty)
    slot.input = poisonFor(output, file_.api, slot.expected);
  slot.output.resize(output.bytes(file_.api));
}

OutputResult Trial::inspect(Slot &slot) const {
  const Operand &output = *slot.binding.output;
  OutputResult result{.name = slot.binding.name,
                      .type = output.typeName(),
                      .line = output.line,
                      .count = output.scalars(),
                      .data = std::move(slot.output)};
  Comparison comparison{
      .output = output, .api = file_.api, .mostListed = mostListed_, .isStrict = test_.isStrict};
  if (slot.isPoisoned)
    comparison.poison = slot.input;
  if (!isGiven(&output)) {
    comparison.describe(result);
    return result;
  }
  comparison.compare(slot.expected, result);
  if (output.saveAs.empty())
    result.data = launch::Bytes();
  return result;
}

void Trial::judge(TestResult &result) && {
  result.showsPrinted = !test_.printed;
  bool isCompared = test_.printed.has_value();
  bool agrees = !test_.printed || compareLines(*test_.printed, result);
  for (const Operand *output : outputsOf(test_)) {
    const auto slot =
        std::ranges::find(slots_, output, [](const Slot &each) { return each.binding.output; });
    const OutputResult &seen = result.outputs.emplace_back(inspect(*slot));
    isCompared = isCompared || seen.isCompared;
    agrees = agrees && seen.differing == 0 && seen.unwritten == 0;
  }
  if (!isCompared && agrees)
    result.outcome = Outcome::Ran;
  else
    result.outcome = agrees == test_.expectsMismatch ? Outcome::Failed : Outcome::Passed;
  if (test_.expectsMismatch)
    result.message = agrees ? "every output is right, but expect_test_fail is true"
                            : "an output differs, as expect_test_fail says";
  for (const Slot &slot : slots_)
    if (const auto hint = result.outcome == Outcome::Failed ? typeHint(slot.binding) : std::nullopt)
      result.hints.push_back(*hint);
}

} // namespace lockstep::run
