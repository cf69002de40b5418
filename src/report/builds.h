#pragma once

#include "compile/builds.h"
#include "report/text.h"

#include <nlohmann/json_fwd.hpp>

namespace lockstep::report {

enum class Verbosity : std::uint8_t {
  Quiet, ///< Errors and warnings.
  Usual,
  Verbose, ///< Also each log as the driver wrote it.
};

/// One source's diagnostics, then for each device the outcome and each kernel's resources.
[[nodiscard]] std::string textOf(const launch::Source &source,
                                 std::span<const compile::Attempt> attempts, Verbosity verbosity,
                                 TextReport &text);
/// Empty unless there are several.
[[nodiscard]] std::string summaryOf(std::span<const compile::Attempt::Outcome> outcomes,
                                    const TextReport &text);

[[nodiscard]] std::vector<Alert> alertsOf(const launch::Source &source,
                                          std::span<const compile::Attempt> attempts);

[[nodiscard]] nlohmann::ordered_json toJson(const launch::Source &source,
                                            std::span<const compile::Attempt> attempts);
[[nodiscard]] nlohmann::ordered_json toJson(std::span<const compile::Attempt::Outcome> outcomes);

} // namespace lockstep::report
