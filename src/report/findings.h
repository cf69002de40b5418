#pragma once

#include "fuzz/summary.h"
#include "report/json.h"
#include "report/text.h"

/// What `fuzz` and `reduce` found.
namespace lockstep::report {

[[nodiscard]] std::string textOf(const fuzz::Summary &summary, const TextReport &text);
[[nodiscard]] Json toJson(const fuzz::Summary &summary);

/// With its kernel, if that is short.
[[nodiscard]] std::string textOf(const reduce::Finding &finding, const TextReport &text);
[[nodiscard]] Json toJson(const reduce::Finding &finding);

/// Why a test gives no finding.
[[nodiscard]] std::string unreduced(const std::string &file, const std::string &test,
                                    const std::string &why,
                                    const std::optional<verify::KernelResult> &seen,
                                    TextReport &text);

} // namespace lockstep::report
