#include "reduce/oracle.h"

#include "launch/contents.h"
#include "protocol/messages.h"
#include "reduce/rounding.h"
#include "run/trial.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::reduce {
namespace {

using Kind = Objection::Kind;

constexpr std::array<std::uint64_t, 6> otherSubGroupSizes = {4, 8, 16, 32, 64, 8};
constexpr std::uint64_t mostReorderedGroups = 4096;
constexpr std::uint64_t stepsAfterDefect = 10'000;

std::optional<Objection> objectionIn(const std::string &findings) {
  if (findings.empty())
    return std::nullopt;
  const auto seen = std::get<verify::KernelResult>(protocol::decode(findings));
  if (seen.verdict == verify::Verdict::Verified)
    return std::nullopt;
  if (!seen.defects.empty())
    return Objection{Kind::Defect, seen.defects.front().message, seen};
  return Objection{seen.reason == verify::Reason::Unproved ? Kind::TooLong : Kind::Undecided,
                   seen.doubts.empty() ? seen.error : seen.doubts.front().message, seen};
}

std::vector<launch::Dim3> groupsBackwards(const launch::Job &job) {
  std::vector<launch::Dim3> groups;
  launch::Dim3 grid;
  std::ranges::transform(
      job.global, job.local.value_or(job.global), grid.begin(),
      [](std::uint64_t all, std::uint64_t each) { return (all - 1) / each + 1; });
  const std::uint64_t count = grid[0] * grid[1] * grid[2];
  for (std::uint64_t index = count; job.local && count <= mostReorderedGroups && index-- > 0;)
    groups.push_back({index % grid[0], index / grid[0] % grid[1], index / grid[0] / grid[1]});
  return groups;
}

class Questioner {
public:
  Questioner(launch::TestFile &file, const device::Build &built, const Rules &rules)
      : file_(file), test_(file.tests.front()), built_(built), rules_(rules) {}

  /// Fills in the expected values.
  std::optional<Objection> ask() {
    for (launch::Operand *output : outputs())
      output->contents = {};
    if (std::optional<Objection> objection = run([](launch::Job &) {}))
      return objection;
    for (const auto &[output, found] : std::views::zip(outputs(), result_.outputs)) {
      const launch::Layout layout(output->type, file_.api);
      output->contents.kind = launch::Contents::Kind::Values;
      for (std::uint64_t index = 0; index < output->scalars(); ++index)
        output->contents.values.push_back(layout.load(found.data, index));
    }
    if (rules_.allowsForRounding)
      allowForRounding(file_);
    return isSurelyRepeatable() ? std::nullopt : tryOtherSchedules();
  }

private:
  std::vector<launch::Operand *> outputs() {
    std::vector<launch::Operand *> all;
    for (launch::Operands *operands : {&test_.arguments, &test_.variables})
      for (launch::Operand &output : operands->outputs)
        all.push_back(&output);
    return all;
  }

  std::optional<Objection> run(const auto &change) {
    run::Trial trial(file_, test_, built_.kernels, {.threads = 1});
    launch::Job job = trial.job();
    job.simulation.checks.tolerateBenignRaces = rules_.toleratesBenignRaces;
    job.simulation.mostSteps = rules_.mostSteps;
    job.simulation.stepsAfterDefect = stepsAfterDefect;
    change(job);
    std::optional<Objection> objection = objectionIn(built_.program->run(job).findings);
    result_ = {};
    if (!objection)
      std::move(trial).judge(result_);
    return objection;
  }

  bool isSurelyRepeatable() {
    const run::Trial trial(file_, test_, built_.kernels, {});
    launch::Job job = trial.job();
    job.simulation.survey = launch::Survey::Code;
    return built_.program->run(job).isRepeatable;
  }

  std::optional<Objection> tryOtherSchedules() {
    for (const auto [index, size] : std::views::enumerate(otherSubGroupSizes)) {
      std::optional<Objection> objection = run([&](launch::Job &job) {
        job.simulation.orderSeed = index + 1;
        if (file_.api == launch::Api::OpenCL)
          job.simulation.subGroupSize = size;
        if (index % 2 == 0)
          job.simulation.groups = groupsBackwards(job);
      });
      if (objection && objection->kind != Kind::Defect)
        return objection;
      if (objection || result_.outcome == run::Outcome::Failed)
        return Objection{Kind::Unrepeatable,
                         "its result depends on the order of its atomics, or on the size of its "
                         "sub-groups"};
    }
    return std::nullopt;
  }

  launch::TestFile &file_;
  launch::Test &test_;
  const device::Build &built_;
  const Rules &rules_;
  run::TestResult result_;
};

Objection objectionTo(const device::Fault &fault) {
  if (fault.cause == device::Fault::Cause::NoWorker)
    throw InputError("the simulator " + fault.describe());
  return {Kind::Undecided, "the simulator " + fault.describe()};
}

} // namespace

std::expected<device::Build, Objection> Oracle::build(const launch::TestFile &file,
                                                      bool checksArithmetic) try {
  if (!device_ || device_->info.api != file.api) {
    const device::Choice choice = device::choose({"sim"}, file.api, {.timeout = timeout_});
    if (choice.devices.empty())
      throw device::Failure(choice.broken.at(0).fault);
    session_ = choice.devices.front().open();
    device_ = choice.devices.front();
  }
  run::Options options = {.isSimulator = true};
  if (checksArithmetic)
    options.buildOptions = {launch::checkArithmeticOption};
  device::Build built =
      session_->build(run::sourceFor(file, file.tests.at(0).options, device_->info, options),
                      {.kernels = true, .outline = true});
  if (!built.program)
    return std::unexpected(Objection{Kind::Unfit, "Clang does not compile it:\n" + built.log});
  return built;
} catch (const device::Failure &failure) {
  return std::unexpected(objectionTo(failure.fault));
}

std::expected<device::Build, Objection> Oracle::flatten(launch::TestFile &file) {
  file.source = std::string(withoutByteOrderMark(file.source));
  std::expected<device::Build, Objection> built = build(file);
  if (!built || built->outline.flattened.empty())
    return built;
  file.source = built->outline.flattened;
  return build(file);
}

std::expected<Answer, Objection> Oracle::answer(launch::TestFile file, const Rules &rules) {
  std::expected<device::Build, Objection> built = build(file, rules.checksArithmetic);
  if (!built)
    return std::unexpected(built.error());
  try {
    if (std::optional<Objection> objection = Questioner(file, *built, rules).ask())
      return std::unexpected(std::move(*objection));
  } catch (const InputError &error) {
    return std::unexpected(Objection{Kind::Unfit, error.what()});
  } catch (const device::Failure &failure) {
    return std::unexpected(objectionTo(failure.fault));
  }
  return Answer{std::move(file), std::move(built->outline)};
}

std::expected<Answer, Objection> Oracle::firstAnswer(const launch::TestFile &file, Rules &rules) {
  constexpr std::uint64_t fewestSteps = 4'000'000;
  constexpr std::uint64_t mostSteps = std::uint64_t{1} << 36U;
  constexpr std::uint64_t growth = 16;
  rules = {.mostSteps = fewestSteps};
  while (true) {
    std::expected<Answer, Objection> found = answer(file, rules);
    const Objection *objection = found ? nullptr : &found.error();
    const bool isRace = objection != nullptr && objection->kind == Kind::Defect &&
                        objection->seen->defects.front().kind == DefectKind::Race;
    if (objection != nullptr && objection->kind == Kind::TooLong && rules.mostSteps < mostSteps)
      rules.mostSteps *= growth;
    else if (isRace && !rules.toleratesBenignRaces)
      rules.toleratesBenignRaces = true;
    else if (objection != nullptr && objection->kind <= Kind::Defect && rules.checksArithmetic)
      rules.checksArithmetic = false;
    else
      return found;
  }
}

Objection undefinedArithmetic(const launch::TestFile &file, Rules rules, Oracle &oracle) {
  rules.checksArithmetic = true;
  const std::expected<Answer, Objection> answer = oracle.answer(file, rules);
  std::string place;
  if (!answer && answer.error().seen && !answer.error().seen->defects.empty())
    for (const verify::Site &site : answer.error().seen->defects.front().sites)
      if (!site.stack.empty())
        place = std::format(" at line {}", site.stack.front().line);
  if (!answer && answer.error().kind == Kind::Unfit)
    return {
        Kind::Undecided,
        "Clang sees undefined behaviour in it:" +
            answer.error().message.substr(answer.error().message.find('\n') + 1).insert(0, " ")};
  return {Kind::Undecided,
          std::format("its arithmetic is undefined{}, as a signed overflow or a conversion out of "
                      "range is",
                      place)};
}

} // namespace lockstep::reduce
