#include "watch/kernels/workbench.h"

#include "compile/diagnostics.h"
#include "device/choose.h"
#include "run/trial.h"
#include "support/files.h"
#include "watch/kernels/build_options.h"
#include "watch/kernels/headers.h"
#include "watch/kernels/test_of_launch.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::watch {
namespace {

namespace fs = std::filesystem;
using launch::Operand;

constexpr std::size_t digitsInName = 8;
constexpr std::size_t longestKernelName = 100;

bool holdsData(const Operand &operand) {
  return operand.kind == Operand::Kind::Buffer || operand.kind == Operand::Kind::Image;
}

std::string stemOf(const Build &build) { return "program-" + build.digest.substr(0, digitsInName); }

/// A file of that name that is there already must have these contents.
void keep(const fs::path &file, std::string_view contents) {
  makePrivateFolder(file.parent_path());
  if (!createPrivateFile(file, contents) && readFile(file) != contents)
    throw InputError(std::format("{} is there, with other contents", file.string()));
}

std::string firstError(const device::Build &build, const launch::Source &source) {
  for (const compile::Diagnostic &each : compile::readLog(build.log, source, true))
    if (each.severity == compile::Diagnostic::Severity::Error)
      return each.line == 0 ? each.message
                            : std::format("{}:{}: {}", each.file, each.line, each.message);
  return build.log;
}

} // namespace

Workbench::Workbench(fs::path captures, const fs::path &saveFolder, double seconds)
    : captures_(std::move(captures)), folder_(saveFolder.empty() ? scratch_.path() : saveFolder),
      seconds_(seconds), macros_(seconds) {}

fs::path Workbench::sourceOf(const Build &build) const { return folder_ / (stemOf(build) + ".cl"); }

void Workbench::writeSources(const Build &build) const {
  // A driver reads no further than a zero either.
  keep(sourceOf(build), build.source.c_str());
  for (const auto &[name, text] : build.headers) {
    const fs::path relative = fs::path(name).lexically_normal();
    if (relative.is_absolute() || relative.empty() || *relative.begin() == "..")
      throw InputError(std::format("the name of its header {} leads out of its folder", name));
    keep(folder_ / stemOf(build) / relative, text);
  }
}

void Workbench::compile(const Build &build, Built &built) {
  if (!simulator_) {
    const device::Choice choice =
        device::choose({"sim"}, launch::Api::OpenCL, {.timeout = device::Seconds(seconds_)});
    if (choice.devices.empty())
      throw device::Failure(choice.broken.at(0).fault);
    simulator_ = choice.devices.front().open();
  }
  launch::TestFile &file = built.file;
  const launch::Source plain = file.sourceWith(file.simulatorOptions);
  file.simulatorOptions.append_range(
      macros_.optionsFor(build, directivesWithHeaders(plain, build, folder_ / stemOf(build)),
                         plain.options, *simulator_));
  const launch::Source source = file.sourceWith(file.simulatorOptions);
  built.simulated = simulator_->build(source, {.kernels = true});
  if (built.simulated.program)
    return;
  built.error = "Clang does not compile it: " + firstError(built.simulated, source);
  if (std::ranges::any_of(file.options,
                          [](std::string_view word) { return word.starts_with("-cl-std="); }))
    return;
  // Some drivers do not keep to 1.2 by default.
  file.options.emplace_back("-cl-std=CL3.0");
  built.simulated = simulator_->build(file.sourceWith(file.simulatorOptions), {.kernels = true});
  if (built.simulated.program)
    built.error.clear();
}

Workbench::Built &Workbench::prepare(const Build &build) {
  const auto [place, isNew] = builds_.try_emplace(build.digest);
  Built &built = place->second;
  if (isNew && build.whyUnknown.empty()) {
    built.file = {.path = folder_ / "launch.program_test",
                  .sourceFile = sourceOf(build).filename(),
                  .source = build.source};
    try {
      built.ignored = setOptions(built.file, build, stemOf(build));
      writeSources(build);
      compile(build, built);
    } catch (const device::Failure &failure) {
      built.error = "the compiler " + failure.fault.describe();
    } catch (const InputError &error) {
      built.error = error.what();
    }
  }
  if (!build.whyUnknown.empty() || !built.error.empty())
    throw InputError(build.whyUnknown + built.error);
  return built;
}

std::vector<std::string> Workbench::ignoredOptions(const Build &build) const {
  const auto built = builds_.find(build.digest);
  return built == builds_.end() ? std::vector<std::string>() : built->second.ignored;
}

const std::vector<device::Parameter> &Workbench::parametersOf(const Launch &launch) {
  const std::vector<device::KernelInfo> &kernels = prepare(*launch.build).simulated.kernels;
  const auto kernel = std::ranges::find(kernels, launch.kernel, &device::KernelInfo::name);
  if (kernel == kernels.end() || !kernel->parameters)
    throw InputError(
        "Clang finds no such kernel in the source; a macro of the driver's may hide it");
  return *kernel->parameters;
}

launch::TestFile Workbench::fileFor(const Launch &launch) {
  launch::TestFile file = prepare(*launch.build).file;
  file.tests = {testOf(launch, parametersOf(launch))};
  return file;
}

std::string Workbench::write(launch::TestFile file) {
  const auto anchor = [&](const std::string &path) {
    return fs::absolute(file.resolve(path)).string();
  };
  launch::changePaths(file.options, anchor);
  file.sourceFile = anchor(file.sourceFile);
  file.path = scratch_.path() / std::format("{}.program_test", ++written_);
  keep(file.path, launch::textOf(file));
  return file.path;
}

fs::path Workbench::captureOf(const Launch &launch, std::size_t place) const {
  return launch.capture.empty() ? "" : captures_ / (launch.capture + std::to_string(place));
}

bool Workbench::hasCapture(const Launch &launch) const {
  return std::ranges::all_of(std::views::enumerate(launch.arguments), [&](const auto &entry) {
    const auto &[place, argument] = entry;
    return (argument.kind != Argument::Kind::Buffer && argument.kind != Argument::Kind::Image) ||
           argument.sameAs || isPresent(captureOf(launch, place));
  });
}

std::string Workbench::save(const Launch &launch) {
  launch::TestFile file = fileFor(launch);
  launch::Test &test = file.tests.front();
  const std::vector<launch::Use> &uses = survey(launch, launch::Survey::Code).uses;
  if (!hasCapture(launch))
    test.name += ", with zeros for contents that were not captured";
  for (std::size_t place = 0; place < uses.size(); ++place) {
    Operand &input = test.arguments.inputs[place];
    // The surveys keep apart the arguments that share a buffer.
    const auto writes = [&](std::size_t other) {
      return uses[other].mayWrite && (other == place || launch.arguments[other].sameAs == place);
    };
    if (!holdsData(input))
      continue;
    if (std::ranges::any_of(std::views::iota(0UZ, uses.size()), writes))
      test.arguments.outputs.emplace_back(input).contents = {};
    if (const std::optional<std::string> data = readFile(captureOf(launch, place))) {
      input.contents = {
          .kind = launch::Contents::Kind::File,
          .file = std::format("data-{}.bin", digestOf(*data).substr(0, 2 * digitsInName))};
      keep(folder_ / input.contents.file, *data);
    }
  }
  const std::string text = launch::textOf(file);
  for (std::size_t number = 1;; ++number) {
    const fs::path path = folder_ / std::format("{}-{}.program_test",
                                                launch.kernel.substr(0, longestKernelName), number);
    if (createPrivateFile(path, text) || readFile(path) == text)
      return path;
  }
}

device::Results Workbench::simulate(const Launch &launch, Contents contents,
                                    launch::Simulation simulation) {
  launch::TestFile file = fileFor(launch);
  std::vector<Operand> &inputs = file.tests.front().arguments.inputs;
  for (std::size_t place = 0; place < inputs.size(); ++place) {
    // A survey tells of each argument by itself.
    if (const auto owner = launch.arguments[place].sameAs;
        owner && simulation.survey != launch::Survey::None) {
      std::string name = inputs[place].name;
      inputs[place] = inputs[*owner];
      inputs[place].name = std::move(name);
    } else if (contents == Contents::Captured && holdsData(inputs[place])) {
      inputs[place].contents = {.kind = launch::Contents::Kind::File,
                                .file = captureOf(launch, place)};
    }
  }
  const Built &built = prepare(*launch.build);
  const run::Trial trial(file, file.tests.front(), built.simulated.kernels, {});
  launch::Job job = trial.job();
  job.simulation = std::move(simulation);
  for (launch::Argument &argument : job.arguments)
    argument.isUnknown = contents == Contents::Unknown;
  try {
    return built.simulated.program->run(job);
  } catch (const device::Failure &failure) {
    throw InputError("the simulator " + failure.fault.describe());
  }
}

const device::Results &Workbench::survey(const Launch &launch, launch::Survey depth) {
  const std::pair key(&launch, depth);
  if (!surveys_.contains(key)) {
    const bool usesCapture = depth == launch::Survey::Accesses && hasCapture(launch);
    surveys_[key] =
        simulate(launch, usesCapture ? Contents::Captured : Contents::Unknown, {.survey = depth});
  }
  return surveys_.at(key);
}

std::string Workbench::inputOf(const Launch &launch, Contents contents) {
  launch::TestFile file = fileFor(launch);
  file.tests.front().name.clear();
  std::string input = launch.build->digest + launch::textOf(file);
  if (contents == Contents::Captured)
    for (const auto &[place, use] :
         std::views::enumerate(survey(launch, launch::Survey::Code).uses))
      if (use.mayRead)
        input +=
            digestOf(readFile(captureOf(launch, launch.arguments[place].sameAs.value_or(place)))
                         .value_or(""));
  return digestOf(input + (contents == Contents::Captured ? "captured" : ""));
}

verify::KernelResult Workbench::run(const Launch &launch, Contents contents, const Checks &checks) {
  constexpr std::uint64_t stepsAfterDefect = 1'000'000;
  const std::string key = std::format("{} {} {}", checks.kinds.size(), checks.tolerateBenignRaces,
                                      inputOf(launch, contents));
  if (!runs_.contains(key))
    runs_.emplace(
        key, simulate(launch, contents, {.checks = checks, .stepsAfterDefect = stepsAfterDefect})
                 .findings);
  const std::string &findings = runs_.at(key);
  return findings.empty() ? verify::KernelResult{.verdict = verify::Verdict::Verified}
                          : std::get<verify::KernelResult>(protocol::decode(findings));
}

} // namespace lockstep::watch
