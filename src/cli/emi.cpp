#include "cli/command.h"
#include "cli/emi_options.h"
#include "cli/interruption.h"
#include "cli/source_files.h"
#include "cli/watch_services.h"

#include "emi/table.h"
#include "report/findings.h"
#include "report/variants.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::cli {
namespace {

class EmiRun {
public:
  EmiRun(EmiOptions options, Output &output) : options_(std::move(options)), output_(output) {
    emi::Plan &plan = options_.plan;
    plan.variants = options_.variants();
    plan.isInterrupted = isInterrupted;
    plan.announce = [this](const std::string &news) { output_.announce(news); };
    plan.onRow = [this](const emi::Row &row) { show(row); };
  }

  ExitStatus run() {
    if (!options_.merged.empty()) {
      for (const emi::Row &row : emi::readTables(options_.merged))
        show(row);
      isDefect_ = std::ranges::any_of(rows_, emi::isBad, &emi::Row::result);
      return finish();
    }
    if (options_.paths.empty() == options_.command.empty())
      throw InputError(
          "name launch files, or else a program after --, as in: lockstep emi -- ./app input.dat");
    catchInterruption();
    const reduce::DriverSettings uncached;
    if (!options_.command.empty())
      guarded(options_.command.front(), [&] {
        const PrivateFolder scratch;
        test(emi::programWorkload(
            options_.command, options_.chosenDevice(launch::Api::OpenCL, false), options_.timeout,
            watchServices(options_.plan.jobs, output_), scratch.path()));
      });
    const std::vector<std::string> files = launchFilesIn(options_.paths, output_);
    if (files.empty() && !options_.paths.empty() && output_.run().errors.empty())
      throw InputError("no launch file was found");
    for (const std::string &path : files)
      guarded(path, [&] {
        const launch::TestFile file = launch::readTestFile(path);
        test(emi::launchWorkload(file, *options_.chosenDevice(file.api, true), options_.timeout));
      });
    return finish();
  }

private:
  void guarded(const std::string &subject, const std::function<void()> &work) {
    try {
      if (!isInterrupted() && !wasStopped_)
        work();
    } catch (const InputError &error) {
      const std::string_view message = error.what();
      output_.addError(message.starts_with(subject) ? std::string(message)
                                                    : std::format("{}: {}", subject, message));
    } catch (const emi::Interrupted &) {
      wasStopped_ = true;
    }
  }

  void show(const emi::Row &row) {
    output_.print((rows_.empty() ? std::string(emi::tableHeader) : "") + emi::lineOf(row));
    rows_.push_back(row);
    if (options_.isVerbose || !row.detail.empty())
      output_.announce(std::format("{} opt={:d} sub={:d} block {}: {}{}{}", row.benchmark,
                                   row.variant.optimises, row.variant.substitutes,
                                   row.variant.block,
                                   emi::resultNames.at(std::to_underlying(row.result)),
                                   row.detail.empty() ? "" : ": ", row.detail));
    ++done_;
    if (options_.merged.empty())
      output_.showStatus(static_cast<double>(done_) /
                             static_cast<double>(options_.plan.variants.size()),
                         std::format("{} variants of {}", done_, row.benchmark));
  }

  /// Says whether its variants are to run.
  bool admit(emi::Workload &workload) {
    bool hasDefect = false;
    for (const emi::Doubt &doubt : workload.doubts) {
      hasDefect = hasDefect || doubt.isDefect;
      if (!doubt.isDefect) {
        output_.addWarning(std::format("{}: {}", workload.name, doubt.message));
        continue;
      }
      output_.print(report::asComment(report::unreduced(
          workload.name, doubt.seen->name, "the kernel is at fault, so no driver can be blamed",
          doubt.seen, output_.text())));
      defects_.push_back(report::toJson(*doubt.seen));
    }
    isDefect_ = isDefect_ || hasDefect;
    if (hasDefect && !options_.isForced)
      return false;
    std::map<std::string, bool> isReached;
    for (const emi::Unit &unit : workload.units)
      for (const launch::TestFile &launch : unit.launches)
        isReached[launch.tests.front().kernel] |=
            unit.injector.reaches(launch.tests.front().kernel);
    std::vector<std::string> unreached = workload.unreached;
    for (const auto &[kernel, reached] : isReached)
      if (!reached)
        unreached.push_back(kernel + " (a macro or a forced header defines or calls it)");
    const std::string message = "no block can go into " + join(unreached, ", ");
    if (!std::ranges::contains(isReached | std::views::values, true))
      throw InputError(message);
    if (std::ranges::any_of(workload.units, &emi::Injector::isPrepared, &emi::Unit::injector))
      output_.announce(workload.name +
                       ": its source names EMI_BLOCK, so it is to bring its own blocks");
    if (!unreached.empty())
      output_.addWarning(std::format("{}: {}", workload.name, message));
    return true;
  }

  void test(emi::Workload workload) {
    if (!options_.name.empty())
      workload.name = options_.name;
    // Two files of one name must not share their rows.
    if (const unsigned uses = ++names_[workload.name]; uses > 1)
      workload.name += std::format("-{}", uses);
    if (!admit(workload))
      return;
    done_ = 0;
    const emi::Experiment experiment = emi::runExperiment(workload, options_.plan);
    for (const std::string &caveat : experiment.caveats)
      output_.addWarning(std::format("{}: {}", workload.name, caveat));
    wasStopped_ = !experiment.isComplete && !experiment.isUnrepeatable;
    isUndecided_ = isUndecided_ || !experiment.caveats.empty();
    if (wasStopped_ || !std::ranges::any_of(experiment.rows, emi::isBad, &emi::Row::result))
      return;
    const std::vector<reduce::Finding> found =
        emi::fileFindings(workload, experiment.rows, options_.plan);
    findings_.append_range(found);
    // A finding stands by itself. Other values alone prove nothing, since a program has many ways
    // to depend on what a driver may choose.
    const bool hasBrokenDown = std::ranges::any_of(experiment.rows, [](const emi::Row &row) {
      return emi::isBad(row.result) && row.result != emi::Result::BadDiff;
    });
    if (std::ranges::contains(found, "", &reduce::Finding::doubt) ||
        (hasBrokenDown && workload.doubts.empty() && !experiment.isUnrepeatable)) {
      isDefect_ = true;
    } else {
      isUndecided_ = true;
      output_.addWarning(workload.name + ": its failures need not be the driver's fault: no launch "
                                         "with one right answer shows them");
    }
  }

  ExitStatus finish() {
    report::Json findings = report::Json::array();
    std::string text = report::summaryOf(rows_);
    for (const reduce::Finding &finding : findings_) {
      text += '\n' + report::textOf(finding, output_.text());
      findings.push_back(report::toJson(finding));
    }
    output_.print(report::asComment(text.empty() ? text : '\n' + text));
    output_.setDocument(
        {{"results", report::toJson(rows_)}, {"findings", findings}, {"kernels", defects_}});
    if (wasStopped_ || isInterrupted())
      output_.addWarning("interrupted");
    else if (options_.merged.empty() ? options_.plan.variants.empty() : rows_.empty())
      output_.addWarning("there is no variant in this shard or these files");
    if (isDefect_)
      return ExitStatus::Defect;
    if (!output_.run().errors.empty())
      return ExitStatus::Failure;
    return isUndecided_ || wasStopped_ || isInterrupted() || rows_.empty() ? ExitStatus::Undecided
                                                                           : ExitStatus::Good;
  }

  EmiOptions options_;
  Output &output_;
  std::vector<emi::Row> rows_;
  std::vector<reduce::Finding> findings_;
  report::Json defects_ = report::Json::array();
  std::map<std::string, unsigned> names_;
  std::size_t done_ = 0;
  bool isDefect_ = false;
  bool isUndecided_ = false;
  bool wasStopped_ = false;
};

} // namespace

Command addEmi(CLI::App &app) {
  CLI::App *parser = app.add_subcommand(
      "emi", "Test a driver's compiler on your own kernels, by adding code that never runs");
  parser->footer(R"(A program and its arguments go after --. The results go to stdout as CSV.

Examples:
  lockstep emi stencil.cl --device pocl
  lockstep emi --emi_block 0-9 -- ./app input.dat > results.csv

Exit status: 0 every variant agrees, 1 the driver or a kernel is at fault, 2 the job could not be done,
3 undecided, as where the output does not repeat.)");
  const auto options = std::make_shared<EmiOptions>();
  addEmiOptions(*parser, *options);
  return {.parser = parser,
          .run = [options](Output &output) { return EmiRun(*options, output).run(); },
          .takeRest =
              [options](std::vector<std::string> words) { options->command = std::move(words); },
          .moreFormats = {Format::Html}};
}

} // namespace lockstep::cli
