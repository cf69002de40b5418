#include "compile/log_line.h"

#include "support/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>

namespace lockstep::compile {
namespace {

using Severity = Diagnostic::Severity;
constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

bool consume(std::string_view &text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

void skip(std::string_view &text, std::string_view letters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(letters)));
}

/// Takes `separator` and a number off the end.
std::optional<std::uint32_t> takeLastNumber(std::string_view &text, std::string_view separator) {
  const std::size_t start = text.find_last_not_of(digits) + 1;
  std::uint32_t number = 0;
  if (!text.substr(0, start).ends_with(separator) ||
      std::from_chars(text.data() + start, text.data() + text.size(), number).ec != std::errc())
    return std::nullopt;
  text = text.substr(0, start - separator.size());
  return number;
}

/// Whether the text fits a pattern in which `*` stands for any text.
bool fits(std::string_view text, std::string_view pattern) {
  const std::vector<std::string_view> parts = split(pattern, '*');
  if (!consume(text, parts.front()))
    return false;
  if (parts.size() == 1)
    return text.empty();
  for (const std::string_view part : std::span(parts).subspan(1, parts.size() - 2)) {
    text.remove_prefix(std::min(text.size(), text.find(part)));
    if (!consume(text, part))
      return false;
  }
  return text.ends_with(parts.back());
}

bool fitsAny(std::string_view text, std::initializer_list<std::string_view> patterns) {
  return std::ranges::any_of(patterns,
                             [&](std::string_view pattern) { return fits(text, pattern); });
}

/// Takes `error:`, `warning #177-D:` or the like off the front.
std::optional<Severity> takeSeverity(std::string_view &text) {
  using enum Severity;
  constexpr auto words =
      std::to_array<std::pair<std::string_view, Severity>>({{"error", Error},
                                                            {"Error", Error},
                                                            {"ERROR", Error},
                                                            {"fatal error", Error},
                                                            {"fatal", Error},
                                                            {"catastrophic error", Error},
                                                            {"Catastrophic error", Error},
                                                            {"internal error", Error},
                                                            {"warning", Warning},
                                                            {"Warning", Warning},
                                                            {"WARNING", Warning},
                                                            {"note", Note},
                                                            {"remark", Remark},
                                                            {"info", Remark}});
  for (const auto &[word, severity] : words) {
    std::string_view rest = text;
    if (!consume(rest, word))
      continue;
    if (consume(rest, " #"))
      skip(rest, "0123456789-D");
    skip(rest, " ");
    if (consume(rest, ":")) {
      text = trim(rest);
      return severity;
    }
  }
  return std::nullopt;
}

/// Clang and EDG: `PLACE: error: text`.
std::optional<Headline> readPlaceFirst(std::string_view line, std::size_t from) {
  for (std::size_t end = line.find(": ", from); end != none; end = line.find(": ", end + 1)) {
    std::string_view rest = line.substr(end + 2);
    const std::string_view before = line.substr(0, end);
    if (const std::optional<Severity> severity = takeSeverity(rest))
      if (const std::optional<Place> place = readPlace(before))
        return Headline{.severity = *severity,
                        .place = place,
                        .message = rest,
                        .isEdg = before.ends_with(')') || before.starts_with('"')};
  }
  return std::nullopt;
}

/// What follows PoCL's severity: `PLACE: text` or `PLACE <Spelling=PLACE>: text`.
void takePlaces(Headline &headline, std::string_view sourceName) {
  constexpr std::string_view spelling = " <Spelling=";
  const std::string_view text = headline.message;
  const std::size_t from = text.starts_with(sourceName) ? sourceName.size() : 0;
  for (std::size_t end = text.find(": ", from); end != none; end = text.find(": ", end + 1)) {
    const std::string_view places = text.substr(0, end);
    const std::size_t split = places.ends_with('>') ? places.find(spelling, from) : none;
    const std::optional<Place> place = readPlace(places.substr(0, split));
    if (!place || (place->column == 0 && place->line != 0))
      continue;
    headline.place = place;
    if (split != none)
      headline.spelling =
          readPlace(places.substr(0, places.size() - 1).substr(split + spelling.size()));
    headline.message = trim(text.substr(end + 2));
    return;
  }
}

/// The line numbers of ptxas are those of PTX that the user has not seen.
void dropToolName(std::string_view &line) {
  if (consume(line, "ptxas ") && line.contains("; ") && fits(line, "*, line *; *:*"))
    line.remove_prefix(line.find("; ") + 2);
  for (const std::string_view tool : {"nvrtc: ", "clang: ", "lld: ", "ld.lld: ", "Command-line ",
                                      "JIT session ", "LLVM ", "(0) "})
    consume(line, tool);
}

} // namespace

std::optional<Place> readPlace(std::string_view text) {
  if (text.ends_with(')')) {
    text.remove_suffix(1);
    if (const auto line = takeLastNumber(text, "("))
      return Place{text, *line};
  } else if (const auto last = takeLastNumber(text, ":")) {
    const auto line = takeLastNumber(text, ":");
    return line ? Place{text, *line, *last} : Place{text, *last};
  } else if (consume(text, "\"")) {
    if (const auto line = takeLastNumber(text, "\", line "))
      return Place{text, *line};
  }
  return std::nullopt;
}

std::optional<Headline> readHeadline(std::string_view line, std::string_view sourceName) {
  const bool beginsWithName = !sourceName.empty() && line.starts_with(sourceName);
  if (beginsWithName) {
    if (std::string_view rest = line.substr(sourceName.size()); consume(rest, ": "))
      if (const std::optional<Severity> severity = takeSeverity(rest))
        return Headline{.severity = *severity, .message = rest};
    if (const auto headline = readPlaceFirst(line, sourceName.size()))
      return headline;
  }
  if (line.starts_with('"') && line.substr(1).starts_with(sourceName))
    if (const auto headline = readPlaceFirst(line, sourceName.size() + 1))
      return headline;
  std::string_view rest = line;
  dropToolName(rest);
  if (const std::optional<Severity> severity = takeSeverity(rest)) {
    Headline headline{.severity = *severity, .message = rest};
    takePlaces(headline, sourceName);
    return headline;
  }
  if (line.starts_with("ptxas "))
    return Headline{.severity = Severity::Remark,
                    .message = trim(line.substr(line.find_first_of(".:") + 1))};
  // The SPIR-V linker of Mesa.
  if (fits(line, "(file=*,index=*): *"))
    return Headline{.message = line.substr(line.find("): ") + 3)};
  return readPlaceFirst(line, 0);
}

std::optional<Place> readInclusion(std::string_view line) {
  if (!consume(line, "In file included from ") || !line.ends_with(':'))
    return std::nullopt;
  line.remove_suffix(1);
  // It has no column, so Intel's `1:4` is line 4 of a file called 1.
  const std::optional<std::uint32_t> number = takeLastNumber(line, ":");
  return number ? std::optional(Place{line, *number}) : std::nullopt;
}

bool isCaretLine(std::string_view line) {
  return line.contains('^') && line.find_first_not_of(" \t^~") == none;
}

bool hasMargin(std::string_view line) {
  skip(line, " ");
  skip(line, digits);
  skip(line, " ");
  return line == "|" || line.starts_with("| ");
}

bool isChatter(std::string_view line) {
  if (!line.empty() && digits.contains(line.front()) && !line.contains(": "))
    return fitsAny(line, {"* generated.", "* generated when compiling for *",
                          "* detected in the compilation of *", "* detected in this compilation."});
  return fitsAny(line,
                 {"Compilation started", "Compilation done", "Compilation terminated.",
                  "Linking started", "Linking done", "Device build started", "Device build done",
                  "Done.", "Options used by backend compiler:*", "Build succeeded.", "Pass",
                  "remark: <unknown>:0:0: *", "Remark: The warnings can be suppressed with *",
                  "Error limit reached.", "ptxas info*: Compile time = *",
                  "(): Warning: Function * is a kernel, so overriding noinline attribute.*"});
}

bool isVerdict(std::string_view message) {
  return fitsAny(message, {"Compilation failed", "Linking failed", "Failed to build device program",
                           "Device * failed to build the program*", "Error(s) while linking:",
                           "CompilerException *", "Failed to materialize symbols: *",
                           "Error executing LLVM compilation action.", "Missing module.",
                           "Ptx assembly aborted due to errors", "backend compiler failed build.",
                           "Compiler frontend failed (error code *", "Failed to compile *source*",
                           "Frontend phase failed compilation.", "Compiling CL to IR",
                           "clc compiler invocation failed."});
}

bool isNameOfSource(std::string_view file) {
  // Intel numbers its programs, and old NVIDIA drivers give no name.
  if (file.find_first_not_of(digits) == none)
    return true;
  const std::string_view last = file.substr(file.find_last_of("/\\") + 1);
  return fitsAny(file, {"<kernel>", "<source>", "<program source>", "program_source", "<stdin>",
                        "BC-src-code", "input.cl", "default_program", "*comgr*input*CompileSource",
                        "*comgr*input*CompileCLSource", "*AMD_*t_*_*.cl", "/tmp/OCL*.cl",
                        "*\\Temp\\OCL*.cl"}) ||
         fitsAny(last, {"tempfile_*.cl", "tempfile-*.cl"});
}

} // namespace lockstep::compile
