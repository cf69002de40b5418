#pragma once

#include "report/run.h"

namespace lockstep::report {

/// SARIF 2.1.0. Files below the root of the current repository are named from there.
[[nodiscard]] std::string sarifOf(const Run &run);

} // namespace lockstep::report
