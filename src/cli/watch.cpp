#include "cli/command.h"
#include "cli/option_parser.h"
#include "cli/option_values.h"
#include "cli/watch_services.h"

#include "report/watch.h"
#include "support/files.h"

#include <format>
#include <iostream>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lockstep::cli {
namespace {

struct WatchOptions {
  watch::Options watch;
  std::string outputFile;
  std::size_t jobs = usableCores();
  bool undecidedIsGood = false;
  bool isVerbose = false;
};

/// The report may quote the program's data.
int openReport(const std::string &file) {
  if (file.empty())
    return STDERR_FILENO;
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0)
    throw InputError(
        std::format("--output: cannot write {}: {}", file, std::generic_category().message(errno)));
  return descriptor;
}

ExitStatus statusOf(const watch::Report &report, bool undecidedIsGood) {
  if (report.count(watch::Severity::Defect) + report.count(verify::Verdict::Defect) != 0)
    return ExitStatus::Defect;
  if (!report.errors.empty() || !report.ending.isSuccess())
    return ExitStatus::Failure;
  const std::size_t undecided =
      report.count(verify::Verdict::Unknown) + report.count(watch::Trial::Outcome::NotReached);
  return undecided == 0 || undecidedIsGood ? ExitStatus::Good : ExitStatus::Undecided;
}

ExitStatus runWatch(WatchOptions options, Output &output) {
  watch::Watch &watch = options.watch.watch;
  // The program keeps the standard output to itself.
  watch.invocation.streams[STDOUT_FILENO] =
      fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  output.redirect(STDERR_FILENO);
  if (watch.invocation.command.empty())
    throw InputError("name the program after --, as in: lockstep watch -- ./app input.dat");
  if (!options.watch.verifiesKernels && !options.watch.saveFolder.empty())
    throw InputError("--save needs the kernels, which --no-verify passes over");
  if (std::error_code none;
      !options.outputFile.empty() &&
      std::ranges::any_of(watch.invocation.command, [&](const std::string &word) {
        return std::filesystem::equivalent(word, options.outputFile, none);
      }))
    throw InputError(std::format("--output: {} is part of the command", options.outputFile));
  if (extensionOf(options.outputFile) == infoOf(Format::Sarif).extension &&
      !output.wants(Format::Sarif))
    throw InputError(
        std::format("--output: to make {} SARIF, add --format sarif", options.outputFile));
  const int destination = openReport(options.outputFile);
  watch.notify = [&](const std::string &message) { std::cerr << output.text().warning(message); };

  const auto turnToDestination = [&] {
    if (destination != STDERR_FILENO)
      std::ignore = ftruncate(destination, 0);
    output.redirect(destination);
  };
  const watch::Report report = [&] {
    try {
      return watch::watch(options.watch, watchServices(options.jobs, output));
    } catch (const InputError &) {
      // Every other format tells of the error.
      if (!output.wants(Format::Text))
        turnToDestination();
      throw;
    }
  }();
  turnToDestination();
  output.setDocument(report::toJson(report));
  output.add(report::alertsOf(report));
  output.print(report::textOf(report, options.isVerbose, output.text()));
  for (const std::string &error : report.errors)
    output.addError(error);
  // The other formats have a place for the program's ending.
  if (output.wants(Format::Sarif) && !report.ending.isSuccess())
    output.addError("the program " + report.ending.describe());
  return statusOf(report, options.undecidedIsGood);
}

void addOptions(CLI::App &parser, WatchOptions &options) {
  watch::Options &watch = options.watch;
  parser.add_option("-o,--output", options.outputFile, "Write the report here, and not to stderr")
      ->type_name("FILE");
  addValue(parser, "--save", "DIR", "Write the launches as launch files, with their data",
           [&](const std::string &text) { watch.saveFolder = text; });
  parser.add_flag("--inject-errors", watch.injectsErrors,
                  "Then run the program again for each call site, and make that call fail");
  addValue(parser, "--timeout", "SECONDS", "Stop the program after this long (default: never)",
           [&](const std::string &text) { watch.watch.timeoutSeconds = parseSeconds(text); });
  parser.add_flag_callback(
      "--no-verify", [&] { watch.verifiesKernels = watch.capturesMemory = false; },
      "Check only the calls, with no rule that needs a kernel's code");
  parser.add_flag_callback(
      "--no-capture", [&] { watch.capturesMemory = false; }, "Copy no buffer's contents");
  addValue(parser, "--kernel-timeout", "SECONDS",
           "For each proof and run, and to start more on one kernel (default: 20)",
           [&](const std::string &text) { watch.verdicts.seconds = parseSeconds(text); });
  addValue(parser, "--max-launches", "N",
           "Different launches to check of each kernel (default: 2048)",
           [&](const std::string &text) {
             watch.verdicts.mostChecks = parseInteger(text, 1, largestSize);
           });
  addValue(parser, "--fail-on", "defect|unknown", "With defect, an undecided kernel gives status 0",
           [&](const std::string &text) {
             if (text != "defect" && text != "unknown")
               throw InputError("it takes defect or unknown");
             options.undecidedIsGood = text == "defect";
           });
  addValue(parser, "-j,--jobs", "N", "Kernels to prove at once (default: all cores)",
           [&](const std::string &text) { options.jobs = parseInteger(text, 1, mostJobs); });
  parser.add_flag("-v,--verbose", options.isVerbose,
                  "Show whole stacks, and every leak and failed call");
}

} // namespace

Command addWatch(CLI::App &app) {
  CLI::App *parser = app.add_subcommand(
      "watch",
      "Run an OpenCL program, check its use of the API, and verify the kernels it launches");
  parser->footer(R"(Examples:
  lockstep watch -- ./app input.dat
  lockstep watch --save launches --output report.txt -- python3 train.py

Exit status: 0 all good, 1 a defect in the calls or in a kernel, 2 the program failed or the job could
not be done, 3 a kernel is undecided.)");
  const auto options = std::make_shared<WatchOptions>();
  addOptions(*parser, *options);
  std::vector<std::string> &command = options->watch.watch.invocation.command;
  parser->add_option("command", command, "The program and its arguments, after --")
      ->type_name("PROGRAM ARGS...");
  return {.parser = parser,
          .run = [options](Output &output) { return runWatch(*options, output); },
          .takeRest = [&command](std::vector<std::string> words) { command = std::move(words); },
          .moreFormats = {Format::Sarif},
          // It has --output, whose file is private.
          .offersReport = false};
}

} // namespace lockstep::cli
