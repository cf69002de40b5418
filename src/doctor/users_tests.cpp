#include "doctor/users_tests.h"

#include "doctor/advice.h"
#include "run/run.h"
#include "support/error.h"

#include <algorithm>
#include <format>

namespace lockstep::doctor {
namespace {

std::string causeOf(const run::FileResult &result, const run::TestResult &test) {
  for (const run::OutputResult &output : test.outputs)
    for (const run::Difference &first : output.firstDifferences)
      return std::format("{} is {}, not {}", first.element, first.found, first.expected);
  for (const run::BuildResult &build : result.builds)
    for (const compile::Diagnostic &first : build.diagnostics)
      if (first.severity == compile::Diagnostic::Severity::Error)
        return std::format("{}:{}: {}", first.file, first.line, first.message);
  return test.message.empty() ? "it printed other text" : test.message;
}

} // namespace

std::optional<Problem> runSelfTest(const launch::TestFile &file, const device::Driver &driver,
                                   const device::DeviceInfo &device, device::Session &session) {
  const run::FileResult result = run::runFile(file, device, session);
  const run::Outcome outcome = result.outcome();
  if (outcome == run::Outcome::Passed || outcome == run::Outcome::Ran)
    return std::nullopt;
  const auto worst = std::ranges::find(result.tests, outcome, &run::TestResult::outcome);
  const bool hasCause = worst != result.tests.end();
  if (hasCause && outcome == run::Outcome::Broken && worst->fault)
    return problemOf(driver, *worst->fault, file.path);
  const std::string cause = hasCause ? causeOf(result, *worst) : "it has no test";
  if (outcome == run::Outcome::Skipped)
    return Problem{.kind = Problem::Kind::Untested,
                   .message = std::format("{} cannot run {}: {}", device.name, file.path, cause),
                   .advice = "use a device that has what the file requires",
                   .test = file.path};
  return Problem{.kind = Problem::Kind::FailedUsersTest,
                 .message = std::format("{} fails {}: {}", driver.name, file.path, cause),
                 .advice = std::format("`lockstep run --device all {}` shows whether the kernel or "
                                       "the driver is at fault",
                                       file.path),
                 .test = file.path};
}

void checkLanguages(const std::vector<launch::TestFile> &files, launch::Api wanted) {
  for (const launch::TestFile &file : files)
    if (file.api != wanted)
      throw InputError(file.path + (wanted == launch::Api::Cuda
                                        ? " is for OpenCL, but the requirements are about CUDA"
                                        : " is for CUDA, so it needs the requirement 'cuda'"));
}

} // namespace lockstep::doctor
