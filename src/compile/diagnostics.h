#pragma once

#include "launch/job.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::compile {

/// One message of a compiler, in the user's own files and lines.
struct Diagnostic {
  /// A note belongs to the error or warning before it. A remark stands alone.
  enum class Severity : std::uint8_t { Error, Warning, Note, Remark };

  Severity severity = Severity::Error;
  std::string file;
  /// Zero where the compiler gives none.
  std::uint32_t line = 0;
  /// Counts bytes from 1.
  std::uint32_t column = 0;
  std::string message;

  friend bool operator==(const Diagnostic &, const Diagnostic &) = default;
};

/// "error", "warning", "note" or "remark".
[[nodiscard]] std::string_view nameOf(Diagnostic::Severity severity);

/// Reads any vendor's log of a build of `source`. No message is lost: one that names no place is
/// put down to the source's file. A build that was `rejected` has at least one error.
[[nodiscard]] std::vector<Diagnostic> readLog(std::string_view log, const launch::Source &source,
                                              bool rejected);

} // namespace lockstep::compile
