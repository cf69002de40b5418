#include "cli/command.h"
#include "cli/compile_sources.h"
#include "compile/binaries.h"
#include "report/json.h"
#include "support/error.h"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <ranges>

namespace lockstep::cli {
namespace {

using Outcome = compile::Attempt::Outcome;

constexpr device::Seconds longestLoad{30};

class Compilation {
public:
  Compilation(const CompileOptions &options, Output &output) : options_(options), output_(output) {}

  ExitStatus run() {
    publish();
    checkOptions();
    const std::vector<Input> inputs = readInputs(options_, output_);
    const auto sources =
        inputs | std::views::transform(&Input::source) | std::ranges::to<std::vector>();
    if (sources.empty())
      return ExitStatus::Failure;
    findTargets(sources);
    if (!options_.output.empty())
      naming("-o", [&] { binaries_.emplace(options_.output, sources, options_.paths, targets_); });
    for (std::size_t index = 0; index < sources.size(); ++index)
      reportingErrors(sources[index].name, [&] { build(inputs[index], index); });
    if (options_.verbosity != report::Verbosity::Quiet)
      output_.print(report::summaryOf(outcomes_, output_.text()));
    publish();

    if (hasBrokenDriver_ || std::ranges::contains(outcomes_, Outcome::Rejected) ||
        std::ranges::contains(outcomes_, Outcome::Failed))
      return ExitStatus::Defect;
    return output_.run().errors.empty() && !std::ranges::contains(outcomes_, Outcome::NotTried)
               ? ExitStatus::Good
               : ExitStatus::Failure;
  }

private:
  void publish() {
    output_.setDocument({{"files", files_}, {"summary", report::toJson(outcomes_)}});
  }

  void reportingErrors(const std::string &subject, const std::function<void()> &work) {
    try {
      naming(subject, work);
    } catch (const InputError &error) {
      output_.addError(error.what());
    }
  }

  void checkOptions() {
    if (!options_.selection.wishes.empty() && options_.selection.filter != compile::Filter{})
      throw InputError("choose devices with either --device or CLCC's options, not both");
    if (options_.addsHeaders && !options_.output.empty() && options_.output != "/dev/null")
      throw InputError("--add_headers: CLCC's container for several binaries is not written; "
                       "leave it out, and -o FOLDER/ saves each as the driver gave it");
  }

  void findTargets(const std::vector<launch::Source> &sources) {
    std::set<launch::Api> apis;
    for (const launch::Source &source : sources)
      apis.insert(source.api);
    compile::Selection selection = options_.selection;
    selection.savesBinaries = !options_.output.empty();
    // A build that NVIDIA's drivers find in their cache has no warnings and no figures.
    setenv("CUDA_CACHE_DISABLE", "1", 0);
    const device::Seconds timeout(options_.timeoutSeconds);
    targets_ = compile::findTargets(
        selection, apis, {.timeout = timeout, .loadTimeout = std::min(timeout, longestLoad)});

    const bool isAsked = !selection.wishes.empty() || !selection.filter.library.empty();
    for (const auto &[driver, fault] : targets_.broken) {
      std::string message = driver.name + " " + fault.describe();
      hasBrokenDriver_ = hasBrokenDriver_ || compile::isDefect(fault);
      // Many machines keep the registration of a driver that is gone.
      if (isAsked || compile::isDefect(fault) || fault.cause == device::Fault::Cause::NoWorker)
        output_.addError(std::move(message));
      else
        output_.addWarning(std::move(message) + " (see lockstep doctor)");
    }
  }

  void build(const Input &input, std::size_t index) {
    const launch::Source &source = input.source;
    const std::vector<device::Device> &devices = targets_.of(source.api);
    if (devices.empty())
      throw InputError(std::format("no device in use builds {}",
                                   source.api == launch::Api::Cuda ? "CUDA" : "OpenCL"));
    std::vector<compile::Attempt> attempts = compile::buildOnEach(
        devices, [&](const device::DeviceInfo &info) { return input.sourceFor(info); },
        {.kernels = options_.verbosity != report::Verbosity::Quiet,
         .binary = binaries_.has_value()});
    for (std::size_t device = 0; device < attempts.size(); ++device) {
      for (compile::Diagnostic &diagnostic : attempts[device].diagnostics)
        input.relocate(diagnostic);
      outcomes_.push_back(attempts[device].outcome);
      if (binaries_)
        reportingErrors("-o", [&] { binaries_->save(index, device, attempts[device]); });
    }
    output_.print(report::textOf(source, attempts, options_.verbosity, output_.text()));
    output_.add(report::alertsOf(source, attempts));
    files_.push_back(report::toJson(source, attempts));
  }

  const CompileOptions &options_;
  Output &output_;
  compile::Targets targets_;
  std::optional<compile::Binaries> binaries_;
  std::vector<Outcome> outcomes_;
  report::Json files_ = report::Json::array();
  bool hasBrokenDriver_ = false;
};

} // namespace

Command addCompile(CLI::App &app) {
  CLI::App *parser = app.add_subcommand("compile", "Build kernels on this machine's drivers");
  parser->footer("Examples:\n"
                 "  lockstep compile scan.cl -DN=256 -- -cl-fast-relaxed-math\n"
                 "  lockstep compile reduce.cu --device nvrtc --arch sm_90 -o reduce.ptx\n\n"
                 "Exit status: 0 if every build succeeds, 1 if a driver rejects a source, crashes\n"
                 "or hangs, and 2 if the job cannot be done.");
  const auto options = std::make_shared<CompileOptions>(*parser);
  return {
      .parser = parser,
      .run = [options](Output &output) { return Compilation(*options, output).run(); },
      .takeRest =
          [options](std::vector<std::string> words) { options->lastOptions = std::move(words); },
      .prepare =
          [parser](std::vector<std::string> &arguments) {
            CompileOptions::prepare(*parser, arguments);
          },
      .moreFormats = {Format::Sarif}};
}

} // namespace lockstep::cli
