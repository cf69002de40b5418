#pragma once

#include "report/json.h"

/// Pages of HTML that need no other file.
namespace lockstep::report {

/// What `verify` found.
[[nodiscard]] std::string kernelsPage(const Run &run);
/// From the JSON of `fuzz` or `emi`.
[[nodiscard]] std::string campaignPage(const Json &document);

} // namespace lockstep::report
