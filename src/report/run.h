#pragma once

#include "verify/result.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace lockstep::report {

/// All that one command found.
struct Run {
  std::vector<verify::KernelResult> kernels;
  /// Faults that belong to no file, such as a bad option.
  std::vector<std::string> errors;
  /// The checks that the options turned off.
  std::vector<std::string> notChecked;

  [[nodiscard]] std::size_t count(verify::Verdict verdict) const {
    return static_cast<std::size_t>(
        std::ranges::count(kernels, verdict, &verify::KernelResult::verdict));
  }
};

} // namespace lockstep::report
