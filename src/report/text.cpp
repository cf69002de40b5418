#include "report/text.h"

#include "launch/syntax.h"
#include "report/names.h"
#include "report/wording.h"
#include "support/text.h"

#include <array>
#include <format>
#include <ranges>

namespace lockstep::report {
namespace {

using verify::Verdict;

/// The width of the column of line numbers.
constexpr std::size_t marginWidth = 5;

} // namespace

Style TextReport::styleOf(Verdict verdict) {
  if (verdict == Verdict::Verified)
    return Style::Good;
  return verdict == Verdict::Unknown ? Style::Doubtful : Style::Bad;
}

std::string TextReport::verdictLine(const verify::KernelResult &result, std::size_t others) const {
  std::string subject = placeOf({.file = result.file, .line = result.line}) + ":";
  if (!result.name.empty())
    subject += " " + result.name + ":";
  subject.insert(subject.size() - 1, variantOf(result));
  if (others != 0)
    subject.insert(subject.size() - 1, std::format(" and {} more alike", others));
  std::string detail;
  if (result.verdict == Verdict::Verified && !result.bounds.empty())
    detail = " for " + join(result.bounds, " and ");
  else if (result.verdict == Verdict::Error)
    detail =
        std::format(":{}{}", trim(result.error).contains('\n') ? '\n' : ' ', trim(result.error));
  else if (result.reason)
    detail = std::format(" ({})", nameOf(*result.reason));
  return std::format("{} {}{}\n", paint(Style::Strong, subject),
                     paint(styleOf(result.verdict), nameOf(result.verdict)), printable(detail));
}

std::string TextReport::headline(const std::vector<verify::Site> &sites, Style style,
                                 std::string_view severity, std::string_view message) const {
  const auto placed =
      std::ranges::find_if(sites, [](const verify::Site &site) { return !site.stack.empty(); });
  if (placed == sites.end())
    return remark(severity, message);
  return std::format("{} {} {}\n", paint(Style::Strong, placeOf(placed->stack.front()) + ":"),
                     paint(style, std::format("{}:", severity)), paint(Style::Strong, message));
}

std::string TextReport::diagnostic(const verify::Frame &place, Style style,
                                   std::string_view severity, std::string_view message) {
  const verify::Site site{.stack = {place}};
  return headline({site}, style, severity, message) +
         (sources_.get(place.file, place.line) ? markedSite(site, "", style) : "");
}

std::string TextReport::remark(std::string_view title, std::string_view text) const {
  if (text.empty())
    return {};
  return std::format("{:{}} {} {} {}\n", "", marginWidth, paint(Style::Margin, "="),
                     paint(Style::Strong, std::format("{}:", title)), printable(text));
}

std::string TextReport::markedSite(const verify::Site &site, const std::string &label,
                                   Style style) {
  const auto margin = [this](const std::string &number) {
    return paint(Style::Margin, std::format("{:>{}} |", number, marginWidth));
  };
  const verify::Frame &place = site.stack.front();
  std::string text;
  if (const auto line = sources_.get(place.file, place.line)) {
    const Excerpt shown = excerpt(*line, place.column);
    text = std::format("{} {}\n{} {}{}\n", margin(std::to_string(place.line)), shown.text,
                       margin(""), std::string(shown.caret, ' '), paint(style, trim("^ " + label)));
  } else {
    text = std::format("{} {}\n", margin(""), paint(style, label));
  }
  for (const std::string &call : callsOf(site))
    text += std::format("{} {}\n", margin(""), printable(call));
  return text;
}

std::string TextReport::markedSites(const std::vector<verify::Site> &sites,
                                    const verify::Witness &input, Style style) {
  std::string text;
  // The headline gives the first place.
  for (const verify::Site &site : sites) {
    if (site.stack.empty())
      continue;
    if (!text.empty())
      text += std::format("{} {}\n", paint(Style::Margin, std::format("{:{}}-->", "", marginWidth)),
                          printable(placeOf(site.stack.front())));
    text += markedSite(site, labelOf(site, input), style);
  }
  for (const verify::Site &site : sites)
    if (site.stack.empty())
      text += remark("note", labelOf(site, input));
  return text;
}

std::string TextReport::evidence(const verify::Defect &defect, Style style) {
  const verify::Witness &input = defect.input;
  return markedSites(defect.sites, input, style) + remark("input", launchOf(input)) +
         remark("memory", memoryOf(input)) + remark("help", defect.help) +
         remark("replay", defect.witnessFile.empty()
                              ? ""
                              : "lockstep run " + launch::asWord(defect.witnessFile)) +
         remark("not saved", defect.whyNotSaved);
}

std::string TextReport::kernel(const verify::KernelResult &result, std::size_t others) {
  return verdictLine(result, others) + details(result);
}

std::string TextReport::details(const verify::KernelResult &result) {
  const auto titleOf = [](const verify::Defect &defect) {
    return std::format("{} [{}]", defect.message, nameOf(defect.kind));
  };
  std::string text = remark("accepted", result.accepted);
  for (const verify::Defect &defect : result.defects)
    text += headline(defect.sites, Style::Bad, "error", titleOf(defect)) +
            evidence(defect, Style::Bad) +
            remark("accepted", result.accepted.empty() ? defect.accepted : "");
  text += remark("proved if", result.precondition);
  if (const auto &defect = result.withoutPrecondition)
    text +=
        headline(defect->sites, Style::Doubtful, "warning",
                 (result.precondition.empty() ? "for some inputs: " : "without that condition: ") +
                     titleOf(*defect)) +
        evidence(*defect, Style::Doubtful);
  for (const verify::Doubt &doubt : result.doubts)
    text += headline(doubt.sites, Style::Doubtful, "warning", doubt.message) +
            markedSites(doubt.sites, {}, Style::Doubtful) + remark("help", doubt.help);
  if (result.verdict != Verdict::Verified)
    text += remark("for", join(result.bounds, " and "));
  for (const std::string &assumption : result.assumptions)
    text += remark("assumes", assumption);
  for (const std::string &note : result.notes)
    text += remark("note", note);
  return text;
}

std::string TextReport::listing(const ListedLaunch &launch) const {
  std::string text = paint(Style::Strong, std::format("{}: entry {}: {} in {}", launch.launchFile,
                                                      launch.entry, launch.name, launch.file)) +
                     '\n';
  for (const auto &[name, value] : launch.details)
    text += remark(name, value);
  return text;
}

std::string TextReport::summary(const Run &run) const {
  std::vector<std::string> parts;
  const auto add = [&](Verdict verdict, const std::string &text) {
    if (run.count(verdict) != 0)
      parts.push_back(paint(styleOf(verdict), text) +
                      (run.countAccepted(verdict) == 0
                           ? ""
                           : std::format(" ({} accepted)", run.countAccepted(verdict))));
  };
  add(Verdict::Verified, std::format("{} verified", run.count(Verdict::Verified)));
  add(Verdict::Defect, std::format("{} with a defect", run.count(Verdict::Defect)));
  add(Verdict::Unknown, std::format("{} unknown", run.count(Verdict::Unknown)));
  add(Verdict::Error, countOf(run.count(Verdict::Error), "error"));
  if (parts.empty())
    return {};
  const std::string omitted =
      run.notChecked.empty() ? "" : std::format(" (not checked: {})", join(run.notChecked, ", "));
  const bool offersReplay =
      !run.savesWitnesses && run.count(Verdict::Defect) > run.countAccepted(Verdict::Defect);
  return std::format(
      "\n{}{} {}{}\n",
      offersReplay
          ? paint(Style::Strong, "help:") +
                " --save-witness DIR saves each defect's input as a test for lockstep run\n" +
                paint(Style::Strong, "help:") +
                " if the host never passes such an input, say so with --assume, --block or --grid\n"
          : "",
      paint(Style::Strong, "summary:"), join(parts, ", "), omitted);
}

std::string TextReport::heading(std::string_view title) const {
  return paint(Style::Margin, std::format("== {}", title)) + '\n';
}

std::string TextReport::warning(std::string_view message) const {
  return std::format("{} {} {}\n", paint(Style::Strong, "lockstep:"),
                     paint(Style::Doubtful, "warning:"), printable(message));
}

std::string TextReport::error(std::string_view message) const {
  return std::format("{} {} {}\n", paint(Style::Strong, "lockstep:"), paint(Style::Bad, "error:"),
                     printable(message));
}

} // namespace lockstep::report
