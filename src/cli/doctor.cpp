#include "cli/command.h"
#include "cli/option_parser.h"
#include "cli/option_values.h"

#include "doctor/examine.h"
#include "doctor/users_tests.h"
#include "report/doctor.h"
#include "support/text.h"

#include <memory>

namespace lockstep::cli {
namespace {

struct DoctorOptions {
  doctor::Options examination;
  std::vector<std::string> requirements;
  bool ignoresCache = false;
  bool isVerbose = false;
};

ExitStatus runDoctor(DoctorOptions options, Output &output) {
  const std::string text = join(options.requirements, ",");
  const bool hasRequirements = !options.requirements.empty();
  const doctor::Requirements requirements(text);
  doctor::checkLanguages(options.examination.selfTests, requirements.api());
  options.examination.usesCache = !options.ignoresCache;
  const doctor::Report report = [&] {
    try {
      return doctor::examine(options.examination);
    } catch (const device::Failure &failure) {
      throw std::runtime_error("no driver was tried: " + failure.fault.detail);
    }
  }();
  const doctor::Answer answer = doctor::answer(report, requirements);

  const report::Diagnosis diagnosis = {report, answer,
                                       hasRequirements ? std::optional(text) : std::nullopt};
  output.setDocument(report::toJson(diagnosis));
  output.print(report::textOf(diagnosis, options.isVerbose, output.text()));
  const bool isGood = !answer.usable.empty() && (hasRequirements || report.isSound());
  return isGood ? ExitStatus::Good : ExitStatus::Defect;
}

} // namespace

Command addDoctor(CLI::App &app) {
  CLI::App *parser = app.add_subcommand(
      "doctor", "Test each OpenCL and CUDA driver, and say whether this machine can run a program");
  parser->footer(R"(Examples:
  lockstep doctor
  lockstep doctor --require 'opencl>=2.0,gpu,cl_khr_fp64,global-memory>=2G'

Exit status: 0 all is well, or with --require, a healthy device meets it; 1 otherwise;
2 the job could not be done.)");
  const auto options = std::make_shared<DoctorOptions>();
  addValue(*parser, "--require", "LIST",
           "What one device must have: versions, a type, extensions, features and sizes",
           [options](const std::string &list) { options->requirements.push_back(list); });
  addValue(*parser, "--test", "LAUNCH-FILE", "A test of your own, which devices must pass too",
           [options](const std::string &file) {
             options->examination.selfTests.push_back(launch::readTestFile(file));
           });
  addValue(*parser, "--timeout", "SECONDS", "For each driver (default: 30)",
           [options](const std::string &time) {
             options->examination.timeout = device::Seconds(parseSeconds(time));
           });
  parser->add_flag("--no-cache", options->ignoresCache, "Test again, though nothing has changed");
  parser->add_flag("-v,--verbose", options->isVerbose,
                   "List each device's limits, extensions and features");
  return {.parser = parser,
          .run = [options](Output &output) { return runDoctor(*options, output); }};
}

} // namespace lockstep::cli
