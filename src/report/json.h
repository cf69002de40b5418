#pragma once

#include "report/run.h"

#include <string>

namespace lockstep::report {

/// One JSON document. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string toJson(const Run &run);

} // namespace lockstep::report
