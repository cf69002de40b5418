#pragma once

#include "launch/job.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::compile {

/// One message of a compiler, in the user's own files and lines.
struct Diagnostic {
  enum class Severity : std::uint8_t { Error, Warning, Note };

  Severity severity = Severity::Error;
  std::string file;
  /// Zero where the compiler gives none.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string message;
};

/// Reads any vendor's log of a build of `source`. No message is lost: one that names no place is
/// put down to the source's file. A build that was `rejected` has at least one error.
[[nodiscard]] std::vector<Diagnostic> readLog(std::string_view log, const launch::Source &source,
                                              bool rejected);

} // namespace lockstep::compile
