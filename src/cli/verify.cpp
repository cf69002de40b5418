#include "cli/command.h"
#include "cli/engine_client.h"
#include "cli/gpuverify_json.h"
#include "cli/projects.h"
#include "cli/source_files.h"
#include "cli/verify_options.h"
#include "cli/verify_tests.h"
#include "cli/witness_files.h"

#include "project/baseline.h"
#include "project/review.h"
#include "report/names.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <format>
#include <memory>
#include <ranges>

namespace lockstep::cli {
namespace {

std::vector<std::string> notChecked(const protocol::Request &request) {
  const Checks &checks = request.check.checks;
  std::vector<std::string> omitted;
  for (const DefectKind kind : Checks().kinds)
    if (!checks.has(kind))
      omitted.emplace_back(report::nameOf(kind));
  if (checks.has(DefectKind::Race) && !checks.racesBetweenGroups)
    omitted.emplace_back("races between groups");
  if (request.mostInstances != 0)
    omitted.push_back(std::format("all but {} of each kernel's instances and launches in a file",
                                  request.mostInstances));
  return omitted;
}

/// "entries 0, 2 of log.json"
std::string labelOf(const std::vector<std::size_t> &entries, const std::string &path) {
  constexpr std::size_t mostNamed = 4;
  const auto digits = [](std::size_t entry) { return std::to_string(entry); };
  std::string list =
      join(entries | std::views::take(mostNamed) | std::views::transform(digits), ", ");
  if (entries.size() > mostNamed)
    list += std::format(" and {} more", entries.size() - mostNamed);
  return std::format("{} {} of {}", entries.size() == 1 ? "entry" : "entries", list, path);
}

/// The distinct launches of a JSON file that are to be checked. The rest go to `output`.
std::vector<protocol::SourceFile> launchesIn(const std::string &path, const JsonMode &mode,
                                             const launch::Family &common, Output &output) {
  auto entries = readJsonLaunches(path, common);
  if (mode.onlyEntry && *mode.onlyEntry >= entries.size())
    throw InputError(std::format("it has no entry {}; they run from 0 to {}", *mode.onlyEntry,
                                 entries.size() - 1));
  std::vector<protocol::SourceFile> launches;
  std::map<std::string, std::size_t> places;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    auto &entry = entries[index];
    if (mode.onlyEntry.value_or(index) != index)
      continue;
    if (!entry) {
      output.addError(std::format("{}: entry {}: {}", path, index, entry.error()));
    } else if (mode.onlyList) {
      output.add(std::move(entry->listing));
    } else {
      const auto [place, isNew] = places.try_emplace(entry->identity, launches.size());
      if (isNew)
        launches.push_back(std::move(entry->source));
      launches[place->second].invocation.entries.push_back(index);
    }
  }
  for (protocol::SourceFile &launch : launches)
    launch.invocation.label = labelOf(launch.invocation.entries, path);
  return launches;
}

std::vector<protocol::SourceFile> launchesInSources(const VerifyOptions &options,
                                                    const protocol::Request &request,
                                                    Projects &projects, Output &output) {
  SourceFiles sources = findSourceFiles(options.paths());
  for (protocol::SourceFile &file : sources.files) {
    if (extensionOf(file.path) == ".json")
      throw InputError(file.path + ": to read a file of launches, add --json");
    file.discovered |= options.skipsFilesWithoutKernels();
  }
  for (std::string &error : sources.errors)
    output.addError(std::move(error));
  for (protocol::SourceFile &file : projects.otherCudaFiles())
    if (!std::ranges::contains(sources.files, file.path, &protocol::SourceFile::path))
      sources.files.push_back(std::move(file));
  std::vector<protocol::SourceFile> launches;
  std::vector<std::string> errors;
  for (const protocol::SourceFile &file : sources.files) {
    try {
      const auto ofTests = launchesOfTests(file, request, errors);
      launches.append_range(ofTests ? *ofTests : options.launchesOf({file}));
    } catch (const InputError &error) {
      errors.emplace_back(error.what());
    }
  }
  for (std::string &error : errors)
    output.addError(std::move(error));
  return launches;
}

void conclude(const project::Baseline &baseline, const VerifyOptions &options,
              const protocol::Request &request, Output &output) {
  const project::Baseline::Coverage coverage = {
      request.check.checks, request.kernels.empty() && request.mostInstances == 0};
  const std::string &file = options.baselineFile();
  if (options.writesBaseline())
    output.announce(
        std::format("lockstep: {} holds {}", file, countOf(baseline.write(coverage), "finding")));
  else if (const std::size_t mended = baseline.countMended(coverage); mended != 0)
    output.addWarning(
        std::format("{} has {} that this run did not show; --write-baseline updates it", file,
                    countOf(mended, "finding")));
}

ExitStatus runVerify(const VerifyOptions &options, Output &output) {
  protocol::Request request = options.request();
  output.setNotChecked(notChecked(request));
  output.setSilent(options.gpuverify().silent());
  output.setUndecidedIsGood(options.undecidedIsGood());
  output.setDetail(options.detail());
  output.setSavesWitnesses(request.check.recordsReplays);
  request.check.drawsRaces = output.wants(Format::Html);
  Projects projects(options.paths(), options.namedFiles());
  std::optional<project::Baseline> baseline;
  if (!options.baselineFile().empty())
    baseline.emplace(options.baselineFile(), !options.writesBaseline());

  if (const std::optional<JsonMode> mode = options.gpuverify().jsonMode()) {
    for (const std::string &path : options.paths()) {
      try {
        request.files.append_range(launchesIn(path, *mode, request.check.launch, output));
      } catch (const InputError &error) {
        output.addError(path + ": " + error.what());
      }
    }
    if (mode->onlyList)
      return statusOf(output.run());
  } else {
    projects.addFiles(launchesInSources(options, request, projects, output),
                      options.givesArchitecture(), request);
  }

  request.check.looksBehindFindings = baseline || projects.acceptsFindings();
  std::optional<WitnessFiles> witnesses;
  if (request.check.recordsReplays)
    witnesses.emplace(options.witnessFolder(), device::Seconds(request.timeoutSeconds));
  const auto amend = [&](verify::KernelResult &result) {
    try {
      if (witnesses)
        witnesses->save(result);
    } catch (const InputError &error) {
      // The verdict stands, and so do those to come.
      output.addError(error.what());
    }
    projects.markAccepted(result);
    if (baseline)
      baseline->review(result, options.writesBaseline());
    project::revealHidden(result);
    if (!options.showsTimes())
      result.seconds.reset();
  };
  const bool checkedAny = !request.files.empty() && runEngine(request, output, amend);
  if (request.kernels.empty() && request.mostInstances == 0 && checkedAny)
    for (std::string &message : projects.idleEntries(output.run().kernels))
      output.addWarning(std::move(message));
  if (options.recordsPreconditions())
    for (const std::string &line : projects.recordPreconditions(output.run().kernels))
      output.announce("lockstep: " + line);
  if (baseline && checkedAny)
    conclude(*baseline, options, request, output);
  const ExitStatus status = statusOf(output.run());
  if (status != ExitStatus::Good || checkedAny)
    return status;
  const std::string &target = options.namedFiles().target;
  output.addError("no kernel was checked in " +
                  (target.empty() ? join(options.paths(), ", ")
                                  : "the target " + target +
                                        "; list its OpenCL or CUDA files among its sources"));
  return ExitStatus::Failure;
}

} // namespace

Command addVerify(CLI::App &app) {
  CLI::App *parser = app.add_subcommand(
      "verify", "Prove kernels free of races, barrier divergence and out-of-bounds accesses, or "
                "show an input on which they fail");
  parser->footer(R"(Examples:
  lockstep verify scan.cl
  lockstep verify src --baseline lockstep-baseline.json --report kernels.html
  lockstep verify --block 256 --grid 64 --size in=n --assume 'n > 0' reduce.cu

Exit status: 0 verified, 1 a defect, 2 the job could not be done, 3 undecided.)");
  const auto options = std::make_shared<VerifyOptions>(*parser);
  return {.parser = parser,
          .run = [options](Output &output) { return runVerify(*options, output); },
          .moreFormats = {Format::Sarif, Format::Junit, Format::Html}};
}

} // namespace lockstep::cli
