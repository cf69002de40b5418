#pragma once

#include "compile/diagnostics.h"
#include "report/text.h"

#include <nlohmann/json_fwd.hpp>

#include <span>

namespace lockstep::report {

/// Lines of the form `file:line:col: error: text`, each with its source line and a caret. The lines
/// of `source` come from its text, which may not be saved.
[[nodiscard]] std::string textOf(std::span<const compile::Diagnostic> diagnostics,
                                 const launch::Source &source, TextReport &text);

/// An array of objects with "severity", "file", "line", "column", "message" and "notes".
[[nodiscard]] nlohmann::ordered_json toJson(std::span<const compile::Diagnostic> diagnostics);

} // namespace lockstep::report
