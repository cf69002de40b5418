#pragma once

#include "report/alerts.h"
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

/// A test of `run` or a kernel of `verify`, as JUnit knows it.
struct TestCase {
  enum class Outcome : std::uint8_t { Passed, Skipped, Failure, Error };

  std::string file;
  std::uint32_t line = 0;
  std::string name;
  Outcome outcome = Outcome::Passed;
  /// Lockstep's own word for the outcome.
  std::string verdict;
  /// What the text format says of it.
  std::string text;
  double seconds = 0;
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
  /// Those of other commands than `verify`, whose own follow from `kernels`.
  std::vector<Alert> alerts;
  std::vector<TestCase> tests;
  bool savesWitnesses = false;
  bool undecidedIsGood = false;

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
