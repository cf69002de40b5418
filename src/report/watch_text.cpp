#include "report/watch.h"

#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace lockstep::report {
namespace {

using verify::Verdict;
using watch::CallId;
using watch::Finding;
using watch::Severity;

constexpr std::size_t usualFrames = 4;
constexpr std::size_t usualMinorFindings = 10;

class Writer {
public:
  Writer(const watch::Report &report, bool isVerbose, TextReport &text)
      : report_(report), isVerbose_(isVerbose), text_(text) {}

  std::string write() && {
    for (const Severity severity : {Severity::Note, Severity::Warning})
      writeFindings(severity, isVerbose_ ? report_.findings.size() : usualMinorFindings);
    for (const watch::KernelVerdict &kernel : report_.kernels)
      writeKernel(kernel);
    // What matters most is nearest to the prompt.
    writeFindings(Severity::Defect, report_.findings.size());
    writeSummary();
    return std::move(lines_);
  }

  [[nodiscard]] std::vector<Alert> alerts() const {
    std::vector<Alert> all;
    for (const Finding &finding : report_.findings) {
      const watch::RuleText &rule = textOf(finding.rule);
      all.push_back({.rule = std::string(rule.name),
                     .level = static_cast<Alert::Level>(rule.severity),
                     .message = finding.message,
                     .sites = sitesOf(finding, false),
                     .remarks = {{"help", std::string(rule.help)}}});
    }
    for (const watch::KernelVerdict &kernel : report_.kernels) {
      for (Alert &alert : report::alertsOf(kernel.result)) {
        // A source that the program holds as a string has no file to point at.
        const bool hasFile = isPresent(alert.sites.front().stack.front().file);
        alert.sites.insert(hasFile ? alert.sites.end() : alert.sites.begin(),
                           siteOf(kernel.call, "launched here", true));
        all.push_back(std::move(alert));
      }
    }
    return all;
  }

private:
  [[nodiscard]] std::string labelOf(const Finding &finding, const watch::Role &role) const {
    const auto differs = [&](const watch::Role &other) {
      return other.call.thread != role.call.thread;
    };
    const std::string thread = std::ranges::any_of(finding.roles, differs)
                                   ? std::format(" in thread {}", role.call.thread)
                                   : "";
    const bool isAccess = role.call.function == trace::Function::Extension;
    return std::format("{}{} {}", isAccess ? "the program" : signatureOf(role.call.function).name,
                       thread, role.text);
  }

  [[nodiscard]] verify::Site siteOf(const CallId &call, std::string label, bool isBrief) const {
    std::vector<verify::Frame> frames = report_.sites[call.site].frames;
    if (!isVerbose_ && frames.size() > (isBrief ? 1 : usualFrames))
      frames.resize(isBrief ? 1 : usualFrames);
    for (verify::Frame &frame : frames)
      frame.function =
          frame.function.empty() ? "?" : frame.function.substr(0, frame.function.find('('));
    return {.stack = std::move(frames), .label = std::move(label)};
  }

  [[nodiscard]] std::vector<verify::Site> sitesOf(const Finding &finding, bool isBrief) const {
    std::vector<verify::Site> sites;
    sites.reserve(finding.roles.size());
    for (const watch::Role &role : finding.roles)
      sites.push_back(siteOf(role.call, labelOf(finding, role), isBrief));
    return sites;
  }

  void writeFinding(const Finding &finding) {
    const watch::RuleText &rule = textOf(finding.rule);
    const bool isDefect = rule.severity == Severity::Defect;
    const std::vector<verify::Site> sites = sitesOf(finding, !isDefect);
    const Style style = isDefect ? Style::Bad : Style::Doubtful;
    constexpr std::array titles = {"error", "warning", "note"};
    const std::string times = finding.count == 1 ? "" : std::format(" ({} times)", finding.count);
    lines_ += text_.headline(sites, style, titles.at(std::to_underlying(rule.severity)),
                             std::format("{}{} [{}]", finding.message, times, rule.name));
    if (isDefect || isVerbose_)
      lines_ += text_.markedSites(sites, {}, style) + text_.remark("help", rule.help);
    if (isDefect && !rule.section.empty())
      lines_ += text_.remark("see", std::format("OpenCL API specification, {}", rule.section));
    lines_ += isDefect ? "\n" : "";
  }

  void writeFindings(Severity severity, std::size_t most) {
    const std::size_t count = report_.count(severity);
    for (const Finding &finding : report_.findings | std::views::filter([&](const Finding &each) {
                                    return textOf(each.rule).severity == severity;
                                  }) | std::views::take(most))
      writeFinding(finding);
    if (count > most)
      lines_ += text_.remark("note", std::format("and {} more; -v lists them", count - most));
    lines_ += count != 0 && severity != Severity::Defect ? "\n" : "";
  }

  void writeKernel(const watch::KernelVerdict &kernel) {
    verify::KernelResult result = kernel.result;
    if (result.file.empty())
      result.file = report_.sites.placeOf(kernel.call.site);
    else if (!kernel.build->source.empty() && result.file.contains("program-"))
      text_.setSource(result.file, kernel.build->source);
    lines_ += text_.kernel(result);
    if (result.verdict != Verdict::Verified || isVerbose_)
      lines_ += text_.remark("launched at", report_.sites.placeOf(kernel.call.site));
    if (const std::size_t saved = kernel.savedFiles.size(); saved != 0)
      lines_ +=
          text_.remark("saved", kernel.savedFiles.front() +
                                    (saved == 1 ? "" : std::format(" and {} more", saved - 1)));
    lines_ += result.verdict != Verdict::Verified || &kernel == &report_.kernels.back() ? "\n" : "";
  }

  void add(std::vector<std::string> &parts, std::size_t count, Style style, std::string_view text) {
    if (count != 0)
      parts.push_back(text_.paint(style, std::format("{} {}", count, text)));
  }

  void writeLine(std::string_view title, const std::vector<std::string> &parts) {
    if (!parts.empty())
      lines_ += std::format("{} {}\n", text_.paint(Style::Strong, title), join(parts, ", "));
  }

  void writeSummary() {
    using Outcome = watch::Trial::Outcome;
    std::string ending = report_.ending.describe();
    if (const auto &open = report_.openCalls; !open.empty() && !report_.ending.isSuccess())
      ending += std::format(", in {} at {}", signatureOf(open.front().function).name,
                            report_.sites.placeOf(open.front().site));
    writeLine("program:",
              {text_.paint(report_.ending.isSuccess() ? Style::Good : Style::Bad, ending)});

    std::vector<std::string> calls = {std::format("{} in {} process{}", report_.calls,
                                                  report_.processes,
                                                  report_.processes == 1 ? "" : "es")};
    const std::size_t defects = report_.count(Severity::Defect);
    calls.push_back(defects == 0 ? text_.paint(Style::Good, "no defect")
                                 : text_.paint(Style::Bad, countOf(defects, "defect")));
    if (const std::size_t warnings = report_.count(Severity::Warning); warnings != 0)
      calls.push_back(text_.paint(Style::Doubtful, countOf(warnings, "warning")));
    if (report_.calls != 0)
      writeLine("calls:", calls);

    std::vector<std::string> kernels;
    add(kernels, report_.count(Verdict::Verified), Style::Good, "verified");
    add(kernels, report_.count(Verdict::Defect), Style::Bad, "with a defect");
    add(kernels, report_.count(Verdict::Unknown), Style::Doubtful, "unknown");
    writeLine("kernels:", kernels);

    std::vector<std::string> trials;
    add(trials, report_.count(Outcome::Failed) + report_.count(Outcome::Retried), Style::Good,
        "handled");
    add(trials, report_.count(Outcome::ClaimedSuccess), Style::Bad, "ignored");
    add(trials, report_.count(Outcome::Crashed), Style::Bad, "crashed");
    add(trials, report_.count(Outcome::Hung), Style::Bad, "hung");
    add(trials, report_.count(Outcome::NotReached), Style::Doubtful, "not reached again");
    writeLine("injected errors:", trials);
  }

  const watch::Report &report_;
  bool isVerbose_;
  TextReport &text_;
  std::string lines_;
};

} // namespace

std::string textOf(const watch::Report &report, bool isVerbose, TextReport &text) {
  return Writer(report, isVerbose, text).write();
}

std::vector<Alert> alertsOf(const watch::Report &report) {
  TextReport unused(false);
  return Writer(report, false, unused).alerts();
}

} // namespace lockstep::report
