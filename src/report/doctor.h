#pragma once

#include "doctor/answer.h"
#include "report/json.h"
#include "report/text.h"

namespace lockstep::report {

/// All that `doctor` found.
struct Diagnosis {
  const doctor::Report &report;
  const doctor::Answer &answer;
  /// As the user gave them.
  std::optional<std::string> requirements;
};

/// With `isVerbose`, each device's limits, extensions and features too.
[[nodiscard]] std::string textOf(const Diagnosis &diagnosis, bool isVerbose,
                                 const TextReport &text);
[[nodiscard]] Json toJson(const Diagnosis &diagnosis);

/// "working", "broken", "untested" or "no device"
[[nodiscard]] std::string_view stateOf(const doctor::DriverReport &driver);

} // namespace lockstep::report
