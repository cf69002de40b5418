#pragma once

#include "report/text.h"
#include "run/result.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <map>
#include <span>

/// What `run` found.
namespace lockstep::report {

using FindingsReader = std::function<verify::KernelResult(const std::string &findings)>;
using Tally = std::map<run::Outcome, std::size_t>;

[[nodiscard]] std::string_view nameOf(run::Outcome outcome);

/// With `isQuiet` it leaves out what passed or was skipped.
[[nodiscard]] std::string textOf(const run::FileResult &result, const FindingsReader &read,
                                 bool isQuiet, TextReport &text);
[[nodiscard]] std::vector<TestCase> casesOf(const run::FileResult &result,
                                            const FindingsReader &read);
/// `errors` counts the files that gave no test.
[[nodiscard]] std::string summaryOf(const Tally &tally, std::size_t errors, const TextReport &text);

/// An object with "builds", "tests" and "summary".
[[nodiscard]] nlohmann::ordered_json toJson(std::span<const run::FileResult> results,
                                            const Tally &tally, const FindingsReader &read);

} // namespace lockstep::report
