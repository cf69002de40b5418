#pragma once

#include "report/json.h"
#include "report/text.h"
#include "watch/watch.h"

namespace lockstep::report {

/// With `isVerbose`, every frame of each stack, and every leak and failed call.
[[nodiscard]] std::string textOf(const watch::Report &report, bool isVerbose, TextReport &text);
[[nodiscard]] std::vector<Alert> alertsOf(const watch::Report &report);
[[nodiscard]] Json toJson(const watch::Report &report);

} // namespace lockstep::report
