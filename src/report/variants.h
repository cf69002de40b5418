#pragma once

#include "emi/variant.h"
#include "report/json.h"

#include <span>

/// What `emi` found.
namespace lockstep::report {

/// Programs against configurations.
[[nodiscard]] std::string summaryOf(std::span<const emi::Row> rows);
[[nodiscard]] Json toJson(std::span<const emi::Row> rows);
/// With `#` before each line, so that it may follow rows of CSV.
[[nodiscard]] std::string asComment(std::string_view lines);

} // namespace lockstep::report
