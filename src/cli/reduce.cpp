#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/option_parser.h"
#include "cli/option_values.h"

#include "reduce/isolate.h"
#include "reduce/reduce.h"
#include "report/findings.h"
#include "run/run.h"
#include "support/files.h"
#include "support/text.h"

#include <format>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using reduce::Finding;
using reduce::Objection;

struct ReduceOptions {
  fs::path path;
  std::string device;
  std::string test;
  fs::path folder;
  device::Seconds timeout{10};
  device::Seconds limit{std::chrono::minutes(30)};
};

device::Device deviceFor(const ReduceOptions &options, const std::optional<Finding> &known,
                         launch::Api api) {
  const std::string wish = !options.device.empty() ? options.device
                           : known                 ? known->device.driver
                                                   : "all";
  const std::vector<device::Device> devices = reduce::realDevices(wish, api);
  for (const device::Device &each : devices)
    if (devices.size() == 1 || (known && reduce::DeviceIdentity::of(each) == known->device))
      return each;
  throw InputError(
      "name the one real device that gets it wrong with --device (see lockstep doctor)");
}

class Reduction {
public:
  Reduction(const ReduceOptions &options, Output &output)
      : options_(options), output_(output), known_(findingAt(options.path)),
        file_(known_ ? reduce::launchOf(*known_) : launch::readTestFile(options.path)),
        target_(deviceFor(options, known_, file_.api), options.timeout) {}

  ExitStatus run() {
    const std::vector<std::size_t> tests = run::selectedTests(file_, {.tests = {options_.test}});
    if (tests.empty())
      throw InputError(
          std::format("{} has no test{}", file_.path,
                      options_.test.empty() ? "" : " whose name contains " + options_.test));
    ExitStatus status = ExitStatus::Good;
    for (const std::size_t test : tests) {
      const ExitStatus own = tryTest(test);
      if (own == ExitStatus::Defect || hasReduced_)
        return own;
      status = status == ExitStatus::Failure || own == ExitStatus::Good ? status : own;
    }
    return status;
  }

private:
  static std::optional<Finding> findingAt(const fs::path &path) {
    const fs::path folder =
        path.filename() == reduce::recordName ? absolutePath(path).parent_path() : path;
    std::error_code unknown;
    return fs::is_directory(folder, unknown) ? std::optional(reduce::loadFinding(folder))
                                             : std::nullopt;
  }

  ExitStatus settle(std::size_t test, std::string_view outcome, const std::string &why,
                    ExitStatus status, const std::optional<verify::KernelResult> &seen = {}) {
    output_.print(
        report::unreduced(file_.path, file_.labelOf(file_.tests[test]), why, seen, output_.text()));
    output_.setDocument({{"outcome", outcome},
                         {"message", why},
                         {"simulator", seen ? report::toJson(*seen) : report::Json()}});
    return status;
  }

  ExitStatus refuse(std::size_t test, const Objection &objection) {
    if (objection.kind == Objection::Kind::Unfit)
      throw InputError(std::format("{}: {}", file_.path, objection.message));
    const bool isDefect = objection.kind == Objection::Kind::Defect;
    return settle(test, isDefect ? "kernel-defect" : "undecided",
                  isDefect ? "the kernel is at fault, so no driver can be blamed"
                           : "it has no one right answer: " + objection.message,
                  isDefect ? ExitStatus::Defect : ExitStatus::Undecided, objection.seen);
  }

  ExitStatus tryTest(std::size_t test) {
    const auto isolated = reduce::isolate(file_, test, oracle_);
    if (!isolated)
      return refuse(test, isolated.error());
    reduce::Rules rules;
    auto answer = reduce::answerToBlameBy(isolated->file, rules, oracle_);
    if (!answer)
      return refuse(test, answer.error());
    const reduce::Observation first = target_.observe(answer->file);
    const std::string &driver = target_.device().driver.name;
    if (!first.hasRun())
      throw InputError(
          std::format("{} cannot run {}: {}", driver, file_.path, first.result.message));
    if (!first.symptom && first.result.outputs.empty() &&
        (!known_ || known_->symptom.kind == reduce::Symptom::Kind::WrongCode))
      return settle(test, "undecided", "it has no output to compare; printed text does not count",
                    ExitStatus::Undecided);
    if (!first.symptom)
      return settle(
          test, "passed",
          std::format(
              "{} gets it right: it agrees with the simulator{}", driver,
              reduce::traitsOf(answer->outline, answer->file.source).contains("floating point")
                  ? ", once rounding is allowed for"
                  : ""),
          ExitStatus::Good);
    if (!rules.checksArithmetic)
      return refuse(test, reduce::undefinedArithmetic(isolated->file, rules, oracle_));
    const std::optional<reduce::Observation> seen =
        reduce::confirm(answer->file, *first.symptom, target_);
    if (!seen)
      return settle(test, "undecided", "its failure does not repeat: " + first.symptom->text(),
                    ExitStatus::Undecided);

    Finding finding = findingFor(*seen->symptom);
    if (const std::optional<std::string> doubt = reduce::doubtAbout(finding, *answer, target_))
      return settle(test, "undecided", *doubt, ExitStatus::Undecided);

    if (!isPresent(finding.folder))
      makePrivateFolder(finding.folder);
    reduce::save(finding, *answer, *seen);
    shrink(finding, std::move(*answer), rules);
    hasReduced_ = true;
    return finding.doubt.empty() ? ExitStatus::Defect : ExitStatus::Undecided;
  }

  /// A finding's own folder is used again only for the same fault on the same device.
  [[nodiscard]] Finding findingFor(const reduce::Symptom &symptom) const {
    const auto identity = reduce::DeviceIdentity::of(target_.device());
    if (known_ && options_.folder.empty() && known_->device == identity &&
        known_->symptom == symptom)
      return *known_;
    const fs::path named = known_ ? absolutePath(known_->folder).filename() : options_.path.stem();
    Finding finding = {
        .folder = options_.folder.empty() ? fs::path(named.string() + "-reduced") : options_.folder,
        .device = identity,
        .symptom = symptom,
        .origin = known_ ? known_->origin : "reduce " + options_.path.filename().string(),
        .controlOptions =
            known_ ? known_->controlOptions : std::vector{reduce::noOptimisation(file_.api)}};
    if (std::error_code unknown;
        isPresent(finding.folder) && !fs::is_empty(finding.folder, unknown))
      throw InputError(
          std::format("{} is there already; give another --out", finding.folder.string()));
    return finding;
  }

  void shrink(Finding &finding, reduce::Answer answer, const reduce::Rules &rules) {
    const auto lines = static_cast<double>(finding.lines);
    reduce::reduce(finding, std::move(answer), rules, oracle_, target_,
                   {options_.limit, isInterrupted, [&](std::size_t left) {
                      output_.showStatus(1 - static_cast<double>(left) / lines,
                                         countOf(left, "line"));
                    }});
    output_.print(report::textOf(finding, output_.text()));
    output_.setDocument({{"outcome", finding.doubt.empty() ? "reduced" : "undecided"},
                         {"finding", report::toJson(finding)}});
  }

  const ReduceOptions &options_;
  Output &output_;
  std::optional<Finding> known_;
  launch::TestFile file_;
  reduce::Target target_;
  reduce::Oracle oracle_;
  bool hasReduced_ = false;
};

} // namespace

Command addReduce(CLI::App &app) {
  CLI::App *parser = app.add_subcommand(
      "reduce", "Shrink a kernel that a driver gets wrong to a report for its bug tracker");
  parser->footer(R"(Examples:
  lockstep reduce lockstep-findings/pocl-5c1e-wrong-code-17
  lockstep reduce blur.cl --device intel --out blur-report

Exit status: 0 the driver gets it right, 1 the driver or the kernel is at fault, 2 the job could not be
done, 3 undecided.)");
  const auto options = std::make_shared<ReduceOptions>();
  parser->add_option("finding", options->path, "The folder of a finding, or a launch file")
      ->type_name("FINDING")
      ->required();
  addValue(*parser, "-d,--device", "D", "An index or part of a name (default: the finding's)",
           [options](const std::string &text) { options->device = text; });
  addValue(*parser, "--test", "NAME", "Only the tests whose names contain this",
           [options](const std::string &text) { options->test = text; });
  addValue(*parser, "-o,--out", "DIR", "A new folder (default: the finding's own, or NAME-reduced)",
           [options](const std::string &text) { options->folder = text; });
  addValue(*parser, "--time", "T", "Stop after this long, as in 90s or 2h (default: 30m)",
           [options](const std::string &text) {
             options->limit = device::Seconds(parseDuration(text));
           });
  addValue(*parser, "--timeout", "SECONDS", "Time for each build and each launch (default: 10)",
           [options](const std::string &text) {
             options->timeout = device::Seconds(parseSeconds(text));
           });
  return {.parser = parser, .run = [options](Output &output) {
            catchInterruption();
            const reduce::DriverSettings uncached;
            return Reduction(*options, output).run();
          }};
}

} // namespace lockstep::cli
