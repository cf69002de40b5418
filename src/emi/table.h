#pragma once

#include "emi/variant.h"

#include <vector>

/// Results as CSV, in emibench's columns.
namespace lockstep::emi {

inline constexpr std::string_view tableHeader = "# benchmark, opt, sub, emiblock, result\n";

/// A name that no reader can take for a comment, a formula or several fields.
[[nodiscard]] std::string benchmarkName(std::string_view name);
[[nodiscard]] std::string lineOf(const Row &row);
/// Merges the rows of several files, in which a variant that stands twice has its worse result.
/// Throws InputError.
[[nodiscard]] std::vector<Row> readTables(const std::vector<std::string> &files);

} // namespace lockstep::emi
