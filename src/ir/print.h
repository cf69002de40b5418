#pragma once

#include "ir/kernel.h"

#include <string>

namespace lockstep::ir {

/// One line such as `%7 = add nsw i32 %5, 1`, with no location.
[[nodiscard]] std::string print(const Kernel &kernel, ValueId value);

/// The whole kernel, for developers and tests to read.
[[nodiscard]] std::string print(const Kernel &kernel);

} // namespace lockstep::ir
