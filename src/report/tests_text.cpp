#include "launch/syntax.h"
#include "report/diagnostics.h"
#include "report/tests.h"
#include "support/text.h"

#include <array>
#include <format>
#include <ranges>

namespace lockstep::report {
namespace {

using run::Outcome;

constexpr std::size_t mostLines = 8;
constexpr std::size_t mostPrintedLines = 100;

Style styleOf(Outcome outcome) {
  if (outcome == Outcome::Passed || outcome == Outcome::Ran)
    return Style::Good;
  return outcome <= Outcome::Undecided ? Style::Doubtful : Style::Bad;
}

std::string timeText(double seconds) {
  if (seconds >= 1)
    return std::format("{:.2f} s", seconds);
  const double milliseconds = 1000 * seconds;
  return std::format("{:.{}f} ms", milliseconds, milliseconds < 1 ? 3 : milliseconds < 100 ? 1 : 0);
}

TestCase::Outcome forJunit(Outcome outcome) {
  switch (outcome) {
  case Outcome::Skipped: return TestCase::Outcome::Skipped;
  case Outcome::Ran:
  case Outcome::Passed: return TestCase::Outcome::Passed;
  case Outcome::Undecided:
  case Outcome::Error: return TestCase::Outcome::Error;
  default: return TestCase::Outcome::Failure;
  }
}

class FileText {
public:
  FileText(const run::FileResult &result, const FindingsReader &read, TextReport &text)
      : result_(result), read_(read), text_(text) {}

  std::string write(bool isQuiet) && {
    if (!isQuiet || result_.outcome() > Outcome::Passed)
      for (const run::BuildResult &build : result_.builds)
        writeBuild(build);
    // What stops every test of a file is said once.
    const auto areAlike = [](const run::TestResult &a, const run::TestResult &b) {
      return !a.launchSeconds && a.outcome == b.outcome && a.message == b.message &&
             !b.launchSeconds;
    };
    for (const auto alike : result_.tests | std::views::chunk_by(areAlike))
      if (!isQuiet || alike.front().outcome > Outcome::Passed ||
          std::ranges::any_of(alike.front().outputs,
                              [](const auto &output) { return output.excused.has_value(); }))
        writeTest(alike.front(), alike.size() - 1);
    return std::move(lines_);
  }

  /// With the compiler's messages, if they may be the cause.
  std::string write(const run::TestResult &test) && {
    if (test.outcome == Outcome::Error)
      for (const run::BuildResult &build : result_.builds)
        if (!build.succeeded)
          writeBuild(build);
    writeTest(test, 0);
    return std::move(lines_);
  }

private:
  void writeBuild(const run::BuildResult &build) {
    if (result_.outcome() == Outcome::Passed && !build.succeeded)
      return;
    lines_ += textOf(build.diagnostics, build.source, text_);
    if (build.succeeded)
      lines_ +=
          std::format("{} built on {} in {}\n", text_.paint(Style::Strong, result_.file + ":"),
                      printable(result_.device), timeText(build.seconds));
  }

  void writeTest(const run::TestResult &test, std::size_t others) {
    const std::string subject = std::format(
        "{}{}: {}{}:", result_.file, test.line == 0 ? "" : std::format(":{}", test.line), test.name,
        others == 0 ? "" : std::format(" and {} more alike", others));
    std::string detail = " on " + result_.device;
    if (const auto seconds = test.kernelSeconds ? test.kernelSeconds : test.launchSeconds)
      detail += " in " + timeText(*seconds);
    if (!test.comparedWith.empty() && test.outcome == Outcome::Passed)
      detail += ", agreeing with " + test.comparedWith;
    if (!test.message.empty())
      detail += ": " + test.message;
    lines_ +=
        std::format("{} {}{}\n", text_.paint(Style::Strong, subject),
                    text_.paint(styleOf(test.outcome), nameOf(test.outcome)), printable(detail));
    if (!test.findings.empty())
      writeFindings(read_(test.findings));
    if (test.fault)
      writeLines("driver", split(trim(test.fault->output), '\n'), mostLines);
    writePrinted(test);
    for (const run::OutputResult &output : test.outputs)
      writeOutput(test, output);
    for (const std::string &hint : test.hints)
      lines_ += text_.remark("help", hint);
  }

  void writeFindings(const verify::KernelResult &findings) {
    lines_ += text_.remark("error", trim(findings.error)) + text_.details(findings);
  }

  template <class Lines>
  void writeLines(std::string_view title, const Lines &lines, std::size_t most) {
    for (const auto &line : lines | std::views::take(most))
      lines_ += text_.remark(title, line);
    if (lines.size() > most)
      lines_ += text_.remark(title, std::format("... and {} more lines", lines.size() - most));
  }

  void writePrinted(const run::TestResult &test) {
    if (test.missingLines.empty() && test.surplusLines.empty()) {
      if (test.showsPrinted)
        writeLines("printf", launch::linesOf(test.printed), mostPrintedLines);
      return;
    }
    if (test.outcome != Outcome::Failed)
      return;
    const auto inQuotes =
        std::views::transform([](const std::string &line) { return std::format("{:?}", line); });
    lines_ +=
        text_.diagnostic({.file = result_.file, .line = test.line}, Style::Bad, "error",
                         "the printed text differs" + sourceOfValues(test.showsPrinted, test));
    writeLines("missing", test.missingLines | inQuotes, mostLines);
    writeLines("unexpected", test.surplusLines | inQuotes, mostLines);
  }

  static std::string sourceOfValues(bool isUnexpected, const run::TestResult &test) {
    return isUnexpected ? " from that of " + test.comparedWith : "";
  }

  void writeOutput(const run::TestResult &test, const run::OutputResult &output) {
    const bool isExpected = output.firstValues.empty();
    if (output.differing != 0 && test.outcome == Outcome::Failed) {
      lines_ += text_.diagnostic({.file = result_.file, .line = output.line}, Style::Bad, "error",
                                 std::format("{} differs{} in {} of {}", output.name,
                                             sourceOfValues(!isExpected, test), output.differing,
                                             countOf(output.count, "value")));
      for (const run::Difference &difference : output.firstDifferences)
        lines_ += text_.remark(
            difference.element,
            std::format("{}, {} {}", difference.isUnwritten ? "unwritten" : difference.found,
                        isExpected ? "expected" : test.comparedWith + " has", difference.expected));
    } else if (!isExpected && !output.isCompared) {
      lines_ += text_.remark(output.name,
                             std::format("{} {}{}", output.type, join(output.firstValues, " "),
                                         output.count > output.firstValues.size() ? " ..." : ""));
    }
    if (output.unwritten != 0 && (!isExpected || test.outcome == Outcome::Failed))
      lines_ += text_.remark(
          "note", std::format("{} of {} still as before the launch; if the kernel is to leave any "
                              "alone, add an arg_in",
                              countOf(output.unwritten, "value"),
                              output.name + (output.unwritten == 1 ? " is" : " are")));
    if (const auto &excused = output.excused)
      lines_ +=
          text_.diagnostic({.file = result_.file, .line = output.line}, Style::Doubtful, "warning",
                           std::format("{} is {}, not {}, which piglit's format lets pass",
                                       excused->element, excused->found, excused->expected)) +
          text_.remark("help", "to make that a failure, add 'strict_nan_inf: true'");
    lines_ += text_.remark("saved", output.savedAs);
  }

  const run::FileResult &result_;
  const FindingsReader &read_;
  TextReport &text_;
  std::string lines_;
};

} // namespace

std::string_view nameOf(Outcome outcome) {
  constexpr std::array names = {"skipped", "ran",    "passed", "unknown",
                                "error",   "failed", "defect", "broken"};
  return names.at(std::to_underlying(outcome));
}

std::string textOf(const run::FileResult &result, const FindingsReader &read, bool isQuiet,
                   TextReport &text) {
  return FileText(result, read, text).write(isQuiet);
}

std::vector<TestCase> casesOf(const run::FileResult &result, const FindingsReader &read) {
  TextReport plain(false);
  std::vector<TestCase> cases;
  cases.reserve(result.tests.size());
  for (const run::TestResult &test : result.tests)
    cases.push_back({.file = result.file,
                     .line = test.line,
                     .name = std::format("{} on {}", test.name, result.device),
                     .outcome = forJunit(test.outcome),
                     .verdict = std::string(nameOf(test.outcome)),
                     .text = FileText(result, read, plain).write(test),
                     .seconds = test.launchSeconds.value_or(0)});
  return cases;
}

std::string summaryOf(const Tally &tally, std::size_t errors, const TextReport &text) {
  using enum Outcome;
  constexpr auto phrases = std::to_array<std::pair<Outcome, std::string_view>>({
      {Passed, "passed"},
      {Ran, "ran with no expected value"},
      {Failed, "failed"},
      {Defect, "with a defect"},
      {Broken, "on a broken driver"},
      {Undecided, "unknown"},
      {Error, "with an error"},
      {Skipped, "skipped"},
  });
  std::vector<std::string> parts;
  for (const auto &[outcome, phrase] : phrases)
    if (tally.contains(outcome))
      parts.push_back(
          text.paint(styleOf(outcome), std::format("{} {}", tally.at(outcome), phrase)));
  if (parts.empty())
    return {};
  if (errors != 0)
    parts.push_back(text.paint(styleOf(Error), countOf(errors, "file") + " not run"));
  return std::format("\n{} {}\n", text.paint(Style::Strong, "summary:"), join(parts, ", "));
}

} // namespace lockstep::report
