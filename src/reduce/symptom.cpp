#include "reduce/symptom.h"

#include "support/text.h"

#include <algorithm>
#include <csignal>
#include <format>
#include <regex>

namespace lockstep::reduce {
namespace {

constexpr std::size_t longestDetail = 160;
constexpr std::string_view frameMark = "at ";

/// Without the folders, names and numbers that belong to one kernel or one run.
std::string generalised(std::string_view message) {
  static const std::regex particulars(R"('[^' ]*'|%[\w.]+|0x[0-9a-f]+|\d+)");
  const std::string shortened = withoutFolders(trim(message).substr(0, 4 * longestDetail));
  return std::regex_replace(shortened, particulars, "_").substr(0, longestDetail);
}

std::optional<std::string> complaintIn(const std::vector<std::string_view> &lines) {
  for (const std::string_view word :
       {"Assertion", "LLVM ERROR", "UNREACHABLE", "panicked at", "what():", "undefined symbol"})
    for (const std::string_view line : lines)
      if (const std::size_t place = line.find(word); place != std::string_view::npos)
        return generalised(line.substr(place));
  return std::nullopt;
}

} // namespace

std::string Symptom::text() const {
  return std::format("{}{}{}", symptomNames.at(std::to_underlying(kind)),
                     detail.empty() ? "" : ": ", detail);
}

Symptom symptomOf(const device::Fault &fault) {
  using enum device::Fault::Cause;
  using Kind = Symptom::Kind;
  const std::string_view stage = device::nameOf(fault.stage);
  if (fault.cause == Hang)
    return {Kind::Timeout, std::format("in the {}", stage)};
  const std::vector<std::string_view> lines = split(fault.output, '\n');
  if (std::optional<std::string> complaint = complaintIn(lines))
    return {Kind::Crash, std::move(*complaint), true};
  if (fault.cause != Crash)
    return {Kind::Crash, fault.describe()};
  const auto isFrame = [](std::string_view line) { return line.starts_with(frameMark); };
  const auto frame = std::ranges::find_if(lines, isFrame);
  // Where a kernel has spoilt memory, the crash may come anywhere.
  const bool isSpoilt = std::ranges::any_of(lines, [](std::string_view line) {
    return line.contains("corrupt") || line.contains("(): invalid") || line.contains("smashing");
  });
  if (!isSpoilt && fault.code == SIGABRT && frame != lines.begin() && !trim(frame[-1]).empty())
    return {Kind::Crash, generalised(frame[-1]), true};
  // Drivers load a kernel's own code under any name, or none.
  if (!isSpoilt && frame != lines.end() && frame->starts_with("at lib"))
    return {Kind::Crash, std::format("{} {}", fault.detail, *frame), true};
  return {Kind::Crash, std::format("{} in the {}", fault.detail, stage)};
}

Symptom symptomOf(const run::BuildResult &build) {
  const auto error = std::ranges::find(build.diagnostics, compile::Diagnostic::Severity::Error,
                                       &compile::Diagnostic::severity);
  return {Symptom::Kind::BuildFailure,
          error == build.diagnostics.end() ? "" : generalised(error->message),
          error != build.diagnostics.end() && error->line != 0};
}

} // namespace lockstep::reduce
