#pragma once

#include "trace/functions.h"

#include <string_view>

namespace lockstep::watch {

/// Why a function usually gives that error. Empty if there is nothing to add to its name.
[[nodiscard]] std::string_view likelyCause(trace::Function function, cl_int status);

} // namespace lockstep::watch
