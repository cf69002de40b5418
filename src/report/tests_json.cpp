#include "report/diagnostics.h"
#include "report/fault.h"
#include "report/json.h"
#include "report/tests.h"

namespace lockstep::run {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Difference, element, found, expected, isUnwritten)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(OutputResult, name, type, line, count, isCompared,
                                                  differing, unwritten, firstDifferences, excused,
                                                  firstValues, savedAs)
} // namespace lockstep::run

namespace lockstep::report {
namespace {

Json toJson(const run::FileResult &file, const run::TestResult &test, const FindingsReader &read) {
  const Json findings =
      report::toJson(test.findings.empty() ? verify::KernelResult() : read(test.findings));
  return {{"file", file.file},
          {"line", test.line},
          {"name", test.name},
          {"kernel", test.kernel},
          {"device", file.device},
          {"outcome", nameOf(test.outcome)},
          {"message", test.message.empty() ? findings["error"] : Json(test.message)},
          {"hints", test.hints},
          {"fault", test.fault ? report::toJson(*test.fault) : Json()},
          {"defects", findings["defects"]},
          {"doubts", findings["doubts"]},
          {"notes", findings["notes"]},
          {"outputs", test.outputs},
          {"comparedWith", test.comparedWith},
          {"printed", test.printed},
          {"missingLines", test.missingLines},
          {"surplusLines", test.surplusLines},
          {"kernelSeconds", test.kernelSeconds},
          {"launchSeconds", test.launchSeconds}};
}

} // namespace

Json toJson(std::span<const run::FileResult> results, const Tally &tally,
            const FindingsReader &read) {
  Json document = {{"builds", Json::array()}, {"tests", Json::array()}};
  for (const run::FileResult &result : results) {
    for (const run::BuildResult &build : result.builds)
      document["builds"].push_back({{"file", result.file},
                                    {"device", result.device},
                                    {"options", build.source.options},
                                    {"succeeded", build.succeeded},
                                    {"diagnostics", toJson(build.diagnostics)},
                                    {"seconds", build.seconds}});
    for (const run::TestResult &test : result.tests)
      document["tests"].push_back(toJson(result, test, read));
  }
  for (int number = 0; number <= static_cast<int>(run::Outcome::Broken); ++number) {
    const auto outcome = static_cast<run::Outcome>(number);
    document["summary"][std::string(nameOf(outcome))] =
        tally.contains(outcome) ? tally.at(outcome) : 0;
  }
  return document;
}

} // namespace lockstep::report
