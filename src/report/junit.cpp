#include "report/junit.h"

#include "report/names.h"
#include "report/templates.h"
#include "report/text.h"
#include "report/wording.h"

#include <array>
#include <format>
#include <map>

namespace lockstep::report {
namespace {

using Outcome = TestCase::Outcome;

Outcome outcomeOf(const verify::KernelResult &result, bool undecidedIsGood) {
  if (result.verdict == verify::Verdict::Verified)
    return Outcome::Passed;
  if (result.verdict == verify::Verdict::Error)
    return Outcome::Error;
  const bool isExcused =
      !result.accepted.empty() || (undecidedIsGood && result.verdict == verify::Verdict::Unknown);
  return isExcused ? Outcome::Skipped : Outcome::Failure;
}

std::vector<TestCase> casesOf(const Run &run) {
  std::vector<TestCase> cases = run.tests;
  TextReport text(false);
  for (const verify::KernelResult &result : run.kernels)
    cases.push_back({.file = result.file,
                     .line = result.line,
                     .name = (result.name.empty() ? "the file" : result.name) + variantOf(result),
                     .outcome = outcomeOf(result, run.undecidedIsGood),
                     .verdict = std::string(nameOf(result.verdict)),
                     .text = text.kernel(result),
                     .seconds = result.seconds.value_or(0)});
  for (const std::string &error : run.errors)
    cases.push_back({.file = "lockstep",
                     .name = error,
                     .outcome = Outcome::Error,
                     .verdict = "error",
                     .text = error});
  return cases;
}

Json countsOf(const std::vector<TestCase> &cases) {
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(cases, outcome, &TestCase::outcome);
  };
  double seconds = 0;
  for (const TestCase &test : cases)
    seconds += test.seconds;
  return {{"tests", cases.size()},
          {"failures", count(Outcome::Failure)},
          {"errors", count(Outcome::Error)},
          {"skipped", count(Outcome::Skipped)},
          {"time", std::format("{:.3f}", seconds)}};
}

Json suiteOf(const std::string &file, const std::vector<TestCase> &cases) {
  constexpr std::array elements = {"system-out", "skipped", "failure", "error"};
  Json suite = countsOf(cases);
  suite["name"] = file;
  std::map<std::string, unsigned> uses;
  for (const TestCase &test : cases) {
    // Readers keep only one test of each name.
    const unsigned use = ++uses[test.name];
    suite["cases"].push_back(
        {{"name", use == 1 ? test.name : std::format("{} ({})", test.name, use)},
         {"line", test.line},
         {"time", std::format("{:.3f}", test.seconds)},
         {"element", elements.at(std::to_underlying(test.outcome))},
         {"verdict", test.verdict},
         {"text", test.text}});
  }
  return suite;
}

} // namespace

std::string junitOf(const Run &run) {
  const std::vector<TestCase> cases = casesOf(run);
  std::map<std::string, std::vector<TestCase>> byFile;
  for (const TestCase &test : cases)
    byFile[test.file].push_back(test);
  Json all = countsOf(cases);
  all["suites"] = Json::array();
  for (const auto &[file, own] : byFile)
    all["suites"].push_back(suiteOf(file, own));
  return fillTemplate(Template::Junit, all);
}

} // namespace lockstep::report
