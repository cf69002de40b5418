#include "report/alerts.h"

#include "compile/log_line.h"
#include "report/names.h"
#include "report/wording.h"
#include "support/kernel_name.h"
#include "support/text.h"

#include <format>
#include <set>

namespace lockstep::report {
namespace {

using Level = Alert::Level;

Alert alertOf(const verify::Defect &defect) {
  return {.rule = std::string(nameOf(defect.kind)),
          .message = defect.message,
          .sites = defect.sites,
          .remarks = {{"input", launchOf(defect.input)},
                      {"memory", memoryOf(defect.input)},
                      {"help", defect.help}},
          .picture = defect.picture,
          .input = defect.input,
          .accepted = defect.accepted,
          .subject = defect.array()};
}

Alert conditionOf(const verify::KernelResult &result) {
  Alert alert = result.withoutPrecondition ? alertOf(*result.withoutPrecondition) : Alert();
  const bool isProved = !result.precondition.empty();
  if (!isProved)
    alert.message = "for some inputs: " + alert.message;
  else if (alert.message.empty())
    alert.message = "proved if " + result.precondition;
  else
    alert.message = "proved if " + result.precondition + "; without that: " + alert.message;
  alert.rule = nameOf(verify::Reason::NeedsPrecondition);
  alert.level = Level::Warning;
  if (isProved)
    alert.subject = result.precondition;
  return alert;
}

Alert errorOf(const verify::KernelResult &result) {
  Alert alert{.rule = "error", .message = std::string(trim(result.error))};
  for (const std::string_view line : split(result.error, '\n'))
    if (const auto headline = compile::readHeadline(line, result.file);
        headline && headline->severity == compile::Diagnostic::Severity::Error && headline->place) {
      const auto &[file, number, column] = *headline->place;
      alert.sites.push_back(
          {.stack = {{.file = std::string(file), .line = number, .column = column}}});
      break;
    }
  return alert;
}

void complete(Alert &alert, const verify::KernelResult &result) {
  for (verify::Site &site : alert.sites) {
    site.label = labelOf(site, alert.input);
    site.thread.reset();
  }
  std::ranges::stable_partition(alert.sites, [](const auto &site) { return !site.stack.empty(); });
  if (alert.sites.empty() || alert.sites.front().stack.empty())
    alert.sites.insert(alert.sites.begin(),
                       {.stack = {{.file = result.file, .line = result.line}}});
  std::erase_if(alert.remarks, [](const auto &remark) { return remark.value.empty(); });
  alert.kernel = withoutTemplateArguments(result.name);
  if (alert.accepted.empty())
    alert.accepted = result.accepted;
}

} // namespace

std::vector<Alert> alertsOf(const verify::KernelResult &result) {
  if (result.verdict == verify::Verdict::Verified)
    return {};
  std::vector<Alert> alerts;
  alerts.reserve(result.defects.size());
  for (const verify::Defect &defect : result.defects)
    alerts.push_back(alertOf(defect));
  if (result.verdict == verify::Verdict::Error)
    alerts.push_back(errorOf(result));
  if (!result.precondition.empty() || result.withoutPrecondition)
    alerts.push_back(conditionOf(result));
  const std::string reason(nameOf(result.reason.value_or(verify::Reason::Unproved)));
  for (const verify::Doubt &doubt : result.doubts)
    alerts.push_back({.rule = reason,
                      .level = Level::Warning,
                      .message = doubt.message,
                      .sites = doubt.sites,
                      .remarks = {{"help", doubt.help}},
                      .subject = doubt.cause});
  if (alerts.empty() && result.verdict == verify::Verdict::Unknown)
    alerts.push_back({.rule = reason, .level = Level::Warning, .message = "it is undecided"});
  for (Alert &alert : alerts)
    complete(alert, result);
  return alerts;
}

std::vector<std::string> markedText(const Alert &alert, SourceLines &sources) {
  std::set<std::string> lines;
  for (const verify::Site &site : alert.sites) {
    if (site.stack.empty())
      continue;
    const verify::Frame &place = site.stack.front();
    // A `#line` may name a file that is not there.
    const std::string number = std::format("line {}", place.line);
    std::string line = printable(sources.get(place.file, place.line).value_or(number));
    for (std::size_t at = line.find("/*"); at < line.find("//"); at = line.find("/*", at)) {
      const std::size_t end = line.find("*/", at + 2);
      line.erase(at, end == std::string::npos ? end : end + 2 - at);
    }
    line.resize(std::min(line.size(), line.find("//")));
    std::erase(line, ' ');
    lines.insert(std::move(line));
  }
  return {lines.begin(), lines.end()};
}

} // namespace lockstep::report
