#include "cli/command.h"
#include "cli/engine_client.h"
#include "cli/source_files.h"
#include "cli/verify_options.h"
#include "report/names.h"
#include "support/text.h"

#include <memory>

namespace lockstep::cli {
namespace {

std::vector<std::string> notChecked(const Checks &checks) {
  std::vector<std::string> omitted;
  for (const DefectKind kind : Checks().kinds)
    if (!checks.has(kind))
      omitted.emplace_back(report::nameOf(kind));
  if (checks.has(DefectKind::Race) && !checks.racesBetweenGroups)
    omitted.emplace_back("races between groups");
  return omitted;
}

ExitStatus runVerify(const VerifyOptions &options, Output &output) {
  protocol::Request request = options.request();
  output.setNotChecked(notChecked(request.check.checks));

  SourceFiles sources = findSourceFiles(options.paths());
  for (std::string &error : sources.errors)
    output.addError(std::move(error));
  request.files = std::move(sources.files);

  const bool checkedAny = !request.files.empty() && runEngine(request, output);
  const ExitStatus status = statusOf(output.run(), options.undecidedIsGood());
  if (status != ExitStatus::Good || checkedAny)
    return status;
  output.addError("no kernel was checked in " + join(options.paths(), ", "));
  return ExitStatus::Failure;
}

} // namespace

Command addVerify(CLI::App &app) {
  CLI::App *parser = app.add_subcommand(
      "verify", "Prove kernels free of races, barrier divergence and out-of-bounds accesses, or "
                "show an input on which they fail");
  parser->footer(R"(Examples:
  lockstep verify examples/scan.cl
  lockstep verify --block 256 --grid 64 --size out=n --assume 'n > 0' reduce.cu

Exit status: 0 verified, 1 a defect, 2 the job could not be done, 3 undecided.)");
  const auto options = std::make_shared<VerifyOptions>(*parser);
  return {.parser = parser,
          .run = [options](Output &output) { return runVerify(*options, output); }};
}

} // namespace lockstep::cli
