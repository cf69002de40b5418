#include "device/posix/vendors.h"
#include "emi/workload.h"
#include "support/files.h"
#include "support/text.h"
#include "trace/variant.h"

#include <algorithm>
#include <format>
#include <ranges>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lockstep::emi {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using trace::Sighting;

constexpr device::Seconds leastTimeout{30};
constexpr double timeoutFactor = 10;
constexpr std::size_t mostCheckedLaunches = 8;

/// Where a unit's source goes in the program.
struct Origin {
  std::shared_ptr<const watch::Build> build;
  std::size_t unit = 0;
};

watch::Invocation invocationOf(const std::vector<std::string> &command,
                               const std::optional<device::Device> &device,
                               const fs::path &scratch) {
  watch::Invocation invocation = {.command = command, .streams = {-1, -1, -1}};
  if (!device)
    return invocation;
  const fs::path vendors = scratch / "vendors";
  makePrivateFolder(vendors);
  createPrivateFile(vendors / "chosen.icd", device->driver.library + '\n');
  invocation.variables = {{device::vendorsVariable, vendors / ""},
                          {device::librariesVariable, ""},
                          {trace::deviceVariable, std::to_string(device->place)}};
  return invocation;
}

launch::ElementLayout layoutOfChannels(std::uint32_t channelType) {
  if (channelType != CL_FLOAT && channelType != CL_HALF_FLOAT)
    return {};
  const launch::Scalar scalar =
      channelType == CL_FLOAT ? launch::Scalar::Float : launch::Scalar::Half;
  return {launch::bytesOf(scalar), {{0, scalar}}};
}

/// The last line of what a program has printed, to follow how it ended.
std::string lastWords(const fs::path &log) {
  constexpr std::size_t longest = 200;
  const std::string text = readFile(log).value_or("");
  const std::string_view last = split(trim(text), '\n').back();
  return last.empty() ? "" : std::format("; its last line is '{}'", last.substr(0, longest));
}

/// Has what the program prints go to a file.
class Log {
public:
  Log(const fs::path &file, watch::Invocation &invocation)
      : descriptor_(
            open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
    invocation.streams = {-1, descriptor_, descriptor_};
  }
  Log(const Log &) = delete;
  Log &operator=(const Log &) = delete;
  ~Log() { close(descriptor_); }

private:
  int descriptor_;
};

class ProgramRunner {
public:
  ProgramRunner(const Workload &workload, std::vector<Origin> origins, watch::Invocation invocation,
                device::Seconds timeout)
      : workload_(workload), origins_(std::move(origins)), invocation_(std::move(invocation)),
        timeout_(timeout) {}

  Outcome operator()(const Variant &variant) {
    const PrivateFolder folder;
    watch::Invocation invocation = watch::underLayer(invocation_);
    invocation.variables[trace::variantVariable] = folder.path();
    invocation.variables[trace::optionsVariable] = writeSources(variant, folder.path());
    const fs::path logFile = folder.path() / "printed";
    const Log log(logFile, invocation);
    const std::optional<int> status = await(invocation);
    if (isPresent(folder.path() / trace::incompleteSightingsName))
      throw InputError(std::format("there is no room for its outputs in {}; set TMPDIR",
                                   folder.path().parent_path().string()));
    if (!status)
      return {Result::BadTimeout, std::format("it did not end within {:.0f} s", timeout_.count())};
    if (*status != 0) {
      const watch::Ending ending = {
          WIFSIGNALED(*status) ? watch::Ending::Cause::Signal : watch::Ending::Cause::Exit,
          WIFSIGNALED(*status) ? WTERMSIG(*status) : WEXITSTATUS(*status)};
      return {Result::BadExitCode, "it " + ending.describe() + lastWords(logFile)};
    }
    return outcomeOf(
        trace::decodeSightings(readFile(folder.path() / trace::sightingsName).value_or("")),
        variant);
  }

private:
  /// One source may be built with several sets of options, which the layer learns only later. Gives
  /// the options for all builds.
  [[nodiscard]] std::string writeSources(const Variant &variant, const fs::path &folder) const {
    std::map<std::string, std::string> arms;
    std::set<std::string> options;
    for (const auto &[build, index] : origins_) {
      const Unit &unit = workload_.units[index];
      std::string &text = arms[build->source.c_str()];
      text += std::format("#{} defined({})\n{}\n\n", text.empty() ? "if" : "elif",
                          trace::macroOfBuild(build->options), unit.sourceOf(variant));
      options.insert_range(unit.injector.optionsOf(variant));
    }
    for (const auto &[source, text] : arms)
      createPrivateFile(folder / trace::replacementName(source),
                        std::format("{}#else\n{}\n\n#endif\n", text, withoutByteOrderMark(source)));
    return join(options, " ");
  }

  /// Absent if it has timed out.
  [[nodiscard]] std::optional<int> await(const watch::Invocation &invocation) const {
    watch::RunningProgram program(invocation);
    for (const auto start = Clock::now(); !program.status() && Clock::now() - start < timeout_;)
      program.pause(std::chrono::milliseconds(100));
    if (program.wasInterrupted())
      throw Interrupted();
    return program.status();
  }

  [[nodiscard]] launch::ElementLayout layoutOf(const Sighting &read) const {
    for (const Unit &unit : workload_.units)
      for (const launch::TestFile &launch : unit.launches)
        if (read.channelType == 0 && launch.tests.front().kernel == read.kernel)
          return unit.injector.layoutOf(read.kernel, read.argument);
    return layoutOfChannels(read.channelType);
  }

  /// Why a launch is not the one that was meant. The first run shows what to expect.
  std::optional<std::string> mistakeIn(const Sighting &launch, const Variant &variant) {
    const auto &[device, hasArray] =
        launches_.try_emplace(launch.kernel, launch.data, !launch.deadArray.empty()).first->second;
    if (device != launch.data)
      return std::format("{} ran on {}, not on {}", launch.kernel, launch.data, device);
    const bool isInjected = std::ranges::any_of(workload_.units, [&](const Unit &unit) {
      return unit.injector.reaches(launch.kernel) && !unit.injector.isPrepared();
    });
    const std::string wanted = std::format("{}_{}", trace::deadArrayStem, variant.block);
    if (launch.deadArray != wanted &&
        (hasArray || !launch.deadArray.empty() || (isInjected && launches_.size() == 1)))
      return std::format("{} is not the variant that was meant; its source may differ from run to "
                         "run, come from a cache, or be linked from parts",
                         launch.kernel);
    return std::nullopt;
  }

  Outcome outcomeOf(std::vector<Sighting> sightings, const Variant &variant) {
    Outcome outcome;
    for (Sighting &each : sightings) {
      if (each.kind == Sighting::Kind::Overflow)
        throw InputError(std::format("it reads back more than {} MiB; give it a smaller input",
                                     trace::mostSightedBytes >> 20U));
      if (each.kind == Sighting::Kind::Read)
        outcome
            .outputs[each.kernel.empty()
                         ? "a buffer or an image"
                         : std::format("argument {} of {}", each.argument, each.kernel)]
            .push_back({layoutOf(each), each.offset, std::move(each.data)});
      else if (std::optional<std::string> mistake = mistakeIn(each, variant))
        return {Result::BadIdentifier, std::move(*mistake)};
    }
    if (outcome.outputs.empty())
      return {Result::BadNoOutput, "it read nothing back from the device"};
    return outcome;
  }

  const Workload &workload_;
  std::vector<Origin> origins_;
  watch::Invocation invocation_;
  device::Seconds timeout_;
  /// By kernel: its device, and whether it has a dead array.
  std::map<std::string, std::pair<std::string, bool>> launches_;
};

void addDoubts(const watch::Report &report, std::vector<Doubt> &doubts) {
  std::set<std::string_view> broken;
  for (const watch::Finding &finding : report.findings)
    if (const watch::RuleText rule = watch::textOf(finding.rule);
        rule.severity == watch::Severity::Defect)
      broken.insert(rule.name);
  if (!broken.empty())
    doubts.push_back(
        {std::format("the host code breaks the rules {}; see lockstep watch", join(broken, ", "))});
  for (const watch::KernelVerdict &kernel : report.kernels) {
    const verify::KernelResult &result = kernel.result;
    if (result.verdict == verify::Verdict::Defect)
      doubts.push_back(
          {std::format("{}: {}", result.name, result.defects.front().message), true, result});
    else if (result.verdict != verify::Verdict::Verified)
      doubts.push_back(
          {std::format("{} is not proved free of races; see lockstep watch", result.name)});
  }
}

/// Spread over the run.
std::vector<launch::TestFile> someLaunchesOf(const watch::KernelVerdict &kernel) {
  const std::vector<std::string> &saved = kernel.savedFiles;
  const std::size_t count = std::min(saved.size(), mostCheckedLaunches);
  std::vector<launch::TestFile> files;
  for (std::size_t index = 0; index < count; ++index)
    if (launch::TestFile file = launch::readTestFile(saved[index * saved.size() / count]);
        files.empty() || !file.tests.front().name.contains("not captured"))
      files.push_back(std::move(file));
  return files;
}

std::string whyNotSaved(const watch::KernelVerdict &kernel) {
  const std::vector<std::string> &notes = kernel.result.notes;
  const std::string_view note = notes.empty() ? "" : std::string_view(notes.back());
  return std::string(
      note.substr(note.find(": ") == std::string_view::npos ? 0 : note.find(": ") + 2));
}

std::optional<device::Device> deviceNamed(const std::string &name) {
  for (device::Device &each : device::choose({"all"}, launch::Api::OpenCL, {}).devices)
    if (each.info.name == trim(name)) {
      each.library.reset();
      return each;
    }
  return std::nullopt;
}

} // namespace

Workload programWorkload(const std::vector<std::string> &command,
                         const std::optional<device::Device> &device, Timeout timeout,
                         const watch::Services &services, const fs::path &scratch) {
  const watch::Invocation invocation = invocationOf(command, device, scratch);
  watch::Options options = {.watch = {.invocation = invocation},
                            .saveFolder = scratch / "launches"};
  if (timeout)
    options.watch.timeoutSeconds = timeoutFactor * timeout->count();
  const Log log(scratch / "printed", options.watch.invocation);
  const watch::Report report = watch::watch(options, services);
  if (report.ending.cause == watch::Ending::Cause::Interrupted)
    throw Interrupted();
  if (!report.ending.isSuccess())
    throw InputError("with no dead block it " + report.ending.describe() +
                     lastWords(scratch / "printed"));
  if (!report.errors.empty() || report.kernels.empty())
    throw InputError(report.errors.empty() ? "it launches no kernel" : report.errors.front());

  Workload workload = {.name = fs::path(command.front()).filename(),
                       .device =
                           device ? device : deviceNamed(report.kernels.front().build->device)};
  addDoubts(report, workload.doubts);
  std::map<std::pair<std::string, std::string>, std::pair<Origin, std::vector<launch::TestFile>>>
      builds;
  for (const watch::KernelVerdict &kernel : report.kernels) {
    auto &[origin, files] = builds[{kernel.build->source, kernel.build->options}];
    origin.build = kernel.build;
    files.append_range(someLaunchesOf(kernel));
    if (kernel.savedFiles.empty())
      workload.unreached.push_back(std::format("{} ({})", kernel.result.name, whyNotSaved(kernel)));
  }
  reduce::Oracle oracle;
  std::vector<Origin> origins;
  for (const auto &[origin, files] : builds | std::views::values) {
    auto [units, doubts] = checkLaunches(files, oracle);
    if (!units.empty())
      origins.push_back({origin.build, workload.units.size()});
    workload.units.append_range(std::move(units));
    for (const Doubt &doubt : doubts)
      if (!doubt.isDefect)
        workload.doubts.push_back(doubt);
  }
  const device::Seconds limit = timeout.value_or(
      std::max(leastTimeout, device::Seconds(timeoutFactor * report.ending.seconds)));
  workload.makeRunner = [=](const Workload &whole) {
    return ProgramRunner(whole, origins, invocation, limit);
  };
  return workload;
}

} // namespace lockstep::emi
