#pragma once

#include "verify/result.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace lockstep::report {

/// An entry of a launch file.
struct ListedLaunch {
  std::string launchFile;
  std::size_t entry = 0;
  std::string file;
  std::string name;
  /// Its sizes, flags and arguments, and where the host made it.
  std::vector<verify::NamedValue> details;
};

/// All that one command found.
struct Run {
  std::vector<verify::KernelResult> kernels;
  /// Faults that belong to no file, such as a bad option.
  std::vector<std::string> errors;
  /// Faults that do not fail the run, such as an idle entry of a project file.
  std::vector<std::string> warnings;
  /// The checks that the options turned off.
  std::vector<std::string> notChecked;
  std::vector<ListedLaunch> launches;
  bool savesWitnesses = false;

  [[nodiscard]] std::size_t count(verify::Verdict verdict) const {
    return static_cast<std::size_t>(
        std::ranges::count(kernels, verdict, &verify::KernelResult::verdict));
  }

  [[nodiscard]] std::size_t countAccepted(verify::Verdict verdict) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(kernels, [&](const verify::KernelResult &result) {
          return result.verdict == verdict && !result.accepted.empty();
        }));
  }
};

} // namespace lockstep::report
