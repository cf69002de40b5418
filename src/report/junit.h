#pragma once

#include "report/run.h"

namespace lockstep::report {

/// JUnit XML with a suite for each file. A fault that belongs to no file is a test with an error.
[[nodiscard]] std::string junitOf(const Run &run);

} // namespace lockstep::report
