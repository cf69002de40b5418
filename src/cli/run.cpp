#include "cli/command.h"
#include "cli/option_parser.h"
#include "cli/option_values.h"
#include "cli/run_bench.h"
#include "cli/source_files.h"

#include "report/json.h"
#include "report/tests.h"
#include "support/check_names.h"
#include "support/text.h"

#include <atomic>
#include <future>
#include <thread>

namespace lockstep::cli {
namespace {

using run::Outcome;

struct RunOptions {
  std::vector<std::string> paths;
  RunSettings settings;
  std::size_t jobs = usableCores();
  bool isQuiet = false;
};

struct Results {
  std::string warning;
  std::vector<run::FileResult> onDevices;
};

/// Runs several files at once, and gives their results to `take` in order.
void runAll(const std::vector<std::string> &files, const RunSettings &settings, std::size_t workers,
            const std::function<void(std::future<Results>)> &take) {
  std::vector<std::packaged_task<Results(RunBench &)>> tasks;
  std::vector<std::future<Results>> pending;
  for (const std::string &path : files) {
    tasks.emplace_back([&path](RunBench &bench) {
      const launch::TestFile file = launch::readTestFile(path);
      return Results{file.warning, bench.run(file)};
    });
    pending.push_back(tasks.back().get_future());
  }
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(workers);
  for (std::jthread &thread : threads)
    thread = std::jthread([&](const std::stop_token &stop) {
      RunBench bench(settings);
      for (std::size_t index = next++; index < tasks.size() && !stop.stop_requested();
           index = next++)
        tasks[index](bench);
    });
  for (std::future<Results> &results : pending)
    take(std::move(results));
}

ExitStatus statusOf(const report::Tally &tally, bool hasErrors) {
  const Outcome worst = tally.empty() ? Outcome::Skipped : tally.rbegin()->first;
  if (worst > Outcome::Error)
    return ExitStatus::Defect;
  if (worst == Outcome::Error || hasErrors)
    return ExitStatus::Failure;
  return worst == Outcome::Passed || worst == Outcome::Ran ? ExitStatus::Good
                                                           : ExitStatus::Undecided;
}

ExitStatus runTests(RunOptions options, Output &output) {
  RunSettings &settings = options.settings;
  const std::vector<std::string> files = launchFilesIn(options.paths, output);
  const std::size_t workers = std::clamp<std::size_t>(files.size(), 1, options.jobs);
  settings.options.threads = static_cast<unsigned>(options.jobs / workers);
  if (settings.devices.empty())
    settings.devices = {"sim"};

  std::vector<run::FileResult> all;
  report::Tally tally;
  std::size_t done = 0;
  runAll(files, settings, workers, [&](std::future<Results> results) {
    output.showProgress(done++, files.size(), "files");
    try {
      auto [warning, onDevices] = results.get();
      if (!warning.empty() && !onDevices.empty())
        output.addWarning(std::move(warning));
      for (run::FileResult &result : onDevices) {
        output.print(report::textOf(result, readFindings, options.isQuiet, output.text()));
        if (output.wants(Format::Junit))
          output.add(report::casesOf(result, readFindings));
        for (const run::TestResult &test : result.tests)
          ++tally[test.outcome];
        all.push_back(std::move(result));
      }
    } catch (const InputError &error) {
      if (!std::ranges::contains(output.run().errors, error.what()))
        output.addError(error.what());
    }
  });
  output.print(report::summaryOf(tally, output.run().errors.size(), output.text()));
  output.setDocument(report::toJson(all, tally, readFindings));
  if (tally.empty() && output.run().errors.empty())
    output.addError(files.empty()
                        ? "no launch file was found in " + join(options.paths, ", ")
                        : "no test's name contains " + join(settings.options.tests, " or "));
  return statusOf(tally, !output.run().errors.empty());
}

void addOptions(CLI::App &parser, RunOptions &options) {
  RunSettings &settings = options.settings;
  parser.add_option("paths", options.paths, "Launch files, and folders to search for them")
      ->type_name("FILE|DIR")
      ->required();
  addValue(parser, "-d,--device", "D",
           "sim, all, cpu, gpu, an index or part of a name; may be repeated (default: sim)",
           [&](const std::string &text) { settings.devices.push_back(text); });
  addValue(parser, "--test", "NAME", "Only the tests whose names contain this; may be repeated",
           [&](const std::string &text) { settings.options.tests.push_back(text); });
  addValue(
      parser, "--checks", "LIST",
      "What the simulator looks for, of " + join(defectNames, ", ") + "; or none (default: all)",
      [&](const std::string &text) { settings.options.checks = launch::parseRunChecks(text); });
  addValue(parser, "--timeout", "SECONDS", "Time for each build and each launch (default: 60)",
           [&](const std::string &text) {
             settings.worker.timeout = device::Seconds(parseSeconds(text));
           });
  addValue(parser, "-j,--jobs", "N", "Cores for files and for the simulator (default: all)",
           [&](const std::string &text) { options.jobs = parseInteger(text, 1, mostJobs); });
  addValue(parser, "--show", "N", "Values and differences to list for each output (default: 8)",
           [&](const std::string &text) {
             settings.options.mostListed = parseInteger(text, 1, largestSize);
           });
  parser.add_flag("--overwrite", settings.overwrites, "Let 'save' replace files");
  parser.add_flag("-q,--quiet", options.isQuiet, "Show only what went wrong, and the summary");
}

} // namespace

Command addRun(CLI::App &app) {
  CLI::App *parser = app.add_subcommand(
      "run", "Run the tests in launch files on the simulator or on real devices");
  parser->footer(R"(Build options go after --, and follow those of each file.

Examples:
  lockstep run saxpy.cl
  lockstep run tests --device all -- -DTILE=16

Exit status: 0 all good, 1 a wrong output, a defect or a broken driver, 2 the job could not be done,
3 undecided or nothing checked.)");
  const auto options = std::make_shared<RunOptions>();
  addOptions(*parser, *options);
  return {.parser = parser,
          .run = [options](Output &output) { return runTests(*options, output); },
          .takeRest =
              [options](std::vector<std::string> words) {
                options->settings.options.buildOptions = std::move(words);
              },
          .moreFormats = {Format::Junit}};
}

} // namespace lockstep::cli
