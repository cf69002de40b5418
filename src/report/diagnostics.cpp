#include "report/diagnostics.h"

#include "report/json.h"
#include "support/text.h"

#include <format>

namespace lockstep::report {
namespace {

using Severity = compile::Diagnostic::Severity;

/// A call that fits no overload of a built-in function has a note for each.
constexpr std::size_t mostNotes = 6;

Style styleOf(Severity severity) {
  if (severity == Severity::Error)
    return Style::Bad;
  return severity == Severity::Warning ? Style::Doubtful : Style::Margin;
}

Json orNull(std::uint32_t number) { return number == 0 ? Json() : Json(number); }

} // namespace

std::string textOf(std::span<const compile::Diagnostic> diagnostics, const launch::Source &source,
                   TextReport &text) {
  text.setSource(source.name, source.text);
  std::string lines;
  std::size_t notes = 0;
  const auto endNotes = [&] {
    if (notes > mostNotes)
      lines += text.remark("note", std::format("and {} more", notes - mostNotes));
    notes = 0;
  };
  for (const auto &[severity, file, line, column, message] : diagnostics) {
    if (severity != Severity::Note)
      endNotes();
    else if (++notes > mostNotes)
      continue;
    lines += text.diagnostic({.file = file, .line = line, .column = column}, styleOf(severity),
                             nameOf(severity), message);
  }
  endNotes();
  return lines;
}

Json toJson(std::span<const compile::Diagnostic> diagnostics) {
  Json list = Json::array();
  for (const auto &[severity, file, line, column, message] : diagnostics) {
    Json entry = {{"severity", nameOf(severity)},
                  {"file", file},
                  {"line", orNull(line)},
                  {"column", orNull(column)},
                  {"message", message}};
    if (severity == Severity::Note && !list.empty()) {
      list.back()["notes"].push_back(std::move(entry));
    } else {
      entry["notes"] = Json::array();
      list.push_back(std::move(entry));
    }
  }
  return list;
}

} // namespace lockstep::report
