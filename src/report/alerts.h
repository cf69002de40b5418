#pragma once

#include "report/source_text.h"
#include "verify/result.h"

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::report {

/// One finding of any command, in the form that SARIF, pages and baselines share.
struct Alert {
  enum class Level : std::uint8_t { Error, Warning, Note };

  /// "race"
  std::string rule;
  Level level = Level::Error;
  std::string message;
  /// Of a kernel, the first has a place. Their labels name their threads.
  std::vector<verify::Site> sites;
  /// The input, the cure and the like, under their titles.
  std::vector<verify::NamedValue> remarks;
  std::optional<verify::RacePicture> picture;
  verify::Witness input;
  /// The user's reason for living with it.
  std::string accepted;

  /// These tell it from others wherever its lines move: the kernel without template arguments, and
  /// the array, condition or cause.
  std::string kernel;
  std::string subject;
};

/// The defects come first and the doubts last, in their order. A verified kernel has none.
[[nodiscard]] std::vector<Alert> alertsOf(const verify::KernelResult &result);

/// The lines that it marks, sorted, without spaces and comments.
[[nodiscard]] std::vector<std::string> markedText(const Alert &alert, SourceLines &sources);

} // namespace lockstep::report
