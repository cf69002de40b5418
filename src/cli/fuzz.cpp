#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/option_parser.h"
#include "cli/option_values.h"

#include "fuzz/campaign.h"
#include "report/findings.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::cli {
namespace {

using launch::Api;

constexpr std::chrono::minutes usualTime{10};
constexpr std::uint64_t usualExports = 100;

struct FuzzOptions {
  fuzz::Settings settings = {.jobs = usableCores()};
  std::vector<std::string> devices;
  std::vector<Api> apis = {Api::OpenCL, Api::Cuda};
  std::vector<std::filesystem::path> merged;
  bool exports = false;
  std::string exportFolder;
};

/// A wish need fit a device of only one language.
std::vector<device::Device> devicesFor(const FuzzOptions &options, Output &output) {
  std::vector<device::Device> devices;
  std::set<std::string> broken;
  for (const std::string &wish :
       options.devices.empty() ? std::vector<std::string>{"all"} : options.devices) {
    std::vector<std::string> refusals;
    for (const Api api : options.apis) {
      device::Choice choice;
      try {
        choice = device::choose({wish}, api, {});
      } catch (const InputError &error) {
        refusals.emplace_back(error.what());
      }
      for (const auto &[driver, fault] : choice.broken)
        if (fault.cause != device::Fault::Cause::Missing || wish != "all")
          broken.insert(std::format("{} {}", driver.name, fault.describe()));
      for (device::Device &each : choice.devices)
        if ((wish == "sim" || each.driver.kind != device::Driver::Kind::Simulator) &&
            !std::ranges::contains(devices, reduce::DeviceIdentity::of(each),
                                   reduce::DeviceIdentity::of))
          devices.emplace_back(std::move(each)).library.reset();
    }
    if (refusals.size() == options.apis.size())
      throw InputError(refusals.front());
  }
  for (const std::string &message : broken)
    output.addError(message);
  if (devices.empty())
    throw InputError(std::format("no {}driver is there to test (see lockstep doctor); --export "
                                 "writes tests for another machine",
                                 options.apis.size() > 1             ? ""
                                 : options.apis.front() == Api::Cuda ? "CUDA "
                                                                     : "OpenCL "));
  return devices;
}

ExitStatus conclude(const fuzz::Summary &summary, Output &output) {
  using fuzz::Outcome;
  output.print(report::textOf(summary, output.text()));
  output.setDocument(report::toJson(summary));
  if (summary.faults() + summary.count(Outcome::Failed) != 0)
    return ExitStatus::Defect;
  if (!output.run().errors.empty() || summary.count(Outcome::Rejected) != 0)
    return ExitStatus::Failure;
  const bool isClear =
      summary.count(Outcome::Passed) != 0 && summary.count(Outcome::Unconfirmed) == 0;
  return isClear && !isInterrupted() ? ExitStatus::Good : ExitStatus::Undecided;
}

ExitStatus exportTests(FuzzOptions &options, Output &output) {
  fuzz::Settings &settings = options.settings;
  if (!options.devices.empty())
    throw InputError("--export runs on no device, so it takes no --device");
  if (!options.exportFolder.empty() || settings.folder.empty())
    settings.folder = options.exportFolder.empty() ? "lockstep-tests" : options.exportFolder;
  if (!settings.seeds.count && !settings.time)
    settings.seeds.count = usualExports;
  const auto [files, rejected] = fuzz::exportTests(settings, options.apis);
  output.print(
      std::format("wrote {} to {}\n", countOf(files, "launch file"), settings.folder.string()));
  output.setDocument(
      {{"folder", settings.folder.string()}, {"files", files}, {"rejected", rejected}});
  return rejected != 0                   ? ExitStatus::Failure
         : files == 0 || isInterrupted() ? ExitStatus::Undecided
                                         : ExitStatus::Good;
}

ExitStatus runFuzz(FuzzOptions options, Output &output) {
  if (!options.merged.empty())
    return conclude(fuzz::summarise(options.merged), output);
  fuzz::Settings &settings = options.settings;
  settings.isInterrupted = isInterrupted;
  settings.announce = [&](const std::string &news) { output.announce(news); };
  settings.showProgress = [&](const fuzz::Progress &progress) {
    output.showStatus(progress.share, std::format("{}, {}", countOf(progress.tests, "test"),
                                                  countOf(progress.findings, "finding")));
  };
  catchInterruption();
  if (options.exports)
    return exportTests(options, output);

  if (settings.folder.empty())
    settings.folder = usualFindingsFolder;
  if (!settings.seeds.count && !settings.time)
    settings.time = usualTime;
  const reduce::DriverSettings uncached;
  const std::vector<device::Device> devices = devicesFor(options, output);
  try {
    fuzz::runCampaign(settings, devices);
  } catch (const InputError &error) {
    output.addError(error.what());
    return ExitStatus::Failure;
  }
  fuzz::Summary summary = fuzz::summarise({settings.folder});
  std::erase_if(summary.devices, [&](const auto &entry) {
    return !std::ranges::contains(devices, entry.first, reduce::DeviceIdentity::of);
  });
  if (isInterrupted())
    output.addWarning("interrupted; the same command goes on from here");
  return conclude(summary, output);
}

void addOptions(CLI::App &parser, FuzzOptions &options) {
  fuzz::Settings &settings = options.settings;
  fuzz::Seeds &seeds = settings.seeds;
  addValue(parser, "-d,--device", "D",
           "cpu, gpu, an index, part of a name or sim; may be repeated (default: all drivers)",
           [&](const std::string &text) { options.devices.push_back(text); });
  addValue(parser, "--seed", "N", "The first kernel's seed (default: 1)",
           [&](const std::string &text) { seeds.first = parseInteger(text, 0, largestSize); });
  addValue(parser, "--count", "N", "Test this many seeds",
           [&](const std::string &text) { seeds.count = parseInteger(text, 1, largestSize); });
  addValue(parser, "--time", "T", "Stop after this long, as in 90s, 10m or 8h (default: 10m)",
           [&](const std::string &text) { settings.time = device::Seconds(parseDuration(text)); });
  addValue(parser, "-o,--out", "DIR",
           "For the findings, and to resume from (default: lockstep-findings)",
           [&](const std::string &text) { settings.folder = text; });
  addValue(parser, "--shard", "I/N", "Take only every Nth seed",
           [&](const std::string &text) { seeds.shard = parseShard(text); });
  addValue(parser, "--language", "opencl|cuda", "Only this one (default: each that a device takes)",
           [&](const std::string &text) {
             if (text != "opencl" && text != "cuda")
               throw InputError("it takes opencl or cuda");
             options.apis = {text == "cuda" ? Api::Cuda : Api::OpenCL};
           });
  addValue(
      parser, "--with", "LIST",
      "Features for every kernel to have, of " +
          join(generate::featureTable | std::views::transform(&generate::FeatureInfo::name), ", "),
      [&](const std::string &text) { seeds.wishes.with.add(text); });
  addValue(parser, "--without", "LIST",
           "Features for none to have; all stands for those not named by --with",
           [&](const std::string &text) { seeds.wishes.without.add(text); });
  addValue(
      parser, "--timeout", "SECONDS", "Time for each build and each launch (default: 10)",
      [&](const std::string &text) { settings.timeout = device::Seconds(parseSeconds(text)); });
  addValue(parser, "--reduce-time", "T", "The most for each finding (default: 3m)",
           [&](const std::string &text) {
             settings.reductionTime = device::Seconds(parseDuration(text));
           });
  parser.add_flag_callback(
      "--no-reduce", [&] { settings.reductionTime = {}; }, "Leave findings as they are generated");
  addValue(parser, "-j,--jobs", "N", "Tests to run at once (default: all cores)",
           [&](const std::string &text) { settings.jobs = parseInteger(text, 1, mostJobs); });
  CLI::Option *exporting =
      parser
          .add_option_function<std::string>(
              "--export",
              [&](const std::string &folder) {
                options.exports = true;
                options.exportFolder = folder;
              },
              "Only write the tests there, as launch files (default: 100 seeds)")
          ->expected(0, 1)
          ->type_name("[DIR]");
  parser.add_option("--merge", options.merged, "Only report on these campaigns, as one")
      ->type_name("DIR...")
      ->excludes(exporting);
}

} // namespace

Command addFuzz(CLI::App &app) {
  CLI::App *parser = app.add_subcommand(
      "fuzz",
      "Test a driver's compiler with generated kernels, and reduce those that it gets wrong");
  parser->footer(R"(Examples:
  lockstep fuzz --device pocl --time 10m
  lockstep fuzz --export tests --count 500     then, elsewhere: lockstep run tests --device gpu

Exit status: 0 every test passed, 1 a driver failed, 2 the job could not be done, 3 it was interrupted,
nothing was tested or a failure did not repeat.)");
  const auto options = std::make_shared<FuzzOptions>();
  addOptions(*parser, *options);
  return {.parser = parser,
          .run = [options](Output &output) { return runFuzz(*options, output); },
          .moreFormats = {Format::Html}};
}

} // namespace lockstep::cli
