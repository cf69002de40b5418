#include "report/findings.h"

#include "support/text.h"

#include <format>
#include <ranges>

namespace lockstep::report {
namespace {

using fuzz::Outcome;
using reduce::Finding;

constexpr std::size_t mostShownLines = 40;
constexpr std::size_t mostNamedAlike = 3;

std::string headOf(const Finding &finding, const TextReport &text) {
  const std::string_view setting = finding.failsEitherWay != false ? ""
                                   : finding.isOptimised           ? ", only with optimisation"
                                                                   : ", only without optimisation";
  return std::format("{} {}{}\n", text.paint(Style::Strong, finding.folder.string() + ":"),
                     text.paint(Style::Bad, finding.symptom.text()), setting) +
         text.remark("kernel", std::format("{}{}{}", countOf(finding.lines, "line"),
                                           finding.traits.empty() ? "" : ", with ",
                                           join(finding.traits, ", "))) +
         text.remark("note", finding.doubt.empty()
                                 ? ""
                                 : "the driver may be within its rights, since " + finding.doubt) +
         text.remark("help", finding.isReduced ? "" : "lockstep reduce may make it smaller");
}

std::string textOf(const fuzz::Group &group, const TextReport &text) {
  const auto others = group.findings | std::views::drop(1);
  const auto nameOf = [](const Finding &finding) { return finding.folder.filename().string(); };
  std::string alike =
      join(others | std::views::take(mostNamedAlike) | std::views::transform(nameOf), ", ");
  if (others.size() > mostNamedAlike)
    alike += std::format(" and {} more", others.size() - mostNamedAlike);
  return headOf(group.findings.front(), text) +
         text.remark("seen",
                     group.tests > 1 ? std::format("{} tests fail alike", group.tests) : "") +
         text.remark("alike", alike);
}

std::string tallyOf(const fuzz::DeviceSummary &device) {
  std::vector<std::string> parts;
  parts.reserve(device.tests.size());
  for (const auto &[outcome, count] : device.tests)
    parts.push_back(
        std::format("{} {}", count, fuzz::outcomeNames.at(std::to_underlying(outcome))));
  return parts.empty() ? "no test has finished" : join(parts, ", ");
}

} // namespace

std::string textOf(const fuzz::Summary &summary, const TextReport &text) {
  std::string lines;
  for (const fuzz::DeviceSummary &device : summary.devices | std::views::values)
    for (const fuzz::Group &group : device.groups)
      lines += textOf(group, text) + '\n';
  for (const auto &[identity, device] : summary.devices)
    lines += std::format(
        "{} {}; {}\n",
        text.paint(Style::Strong, std::format("{} {} ({}, {}):", identity.driver,
                                              identity.driverVersion, identity.api, identity.name)),
        tallyOf(device),
        text.paint(device.groups.empty() ? Style::Good : Style::Bad,
                   countOf(device.groups.size(), "distinct failure")));
  return summary.devices.empty() ? "no test has finished\n" : lines;
}

Json toJson(const fuzz::Summary &summary) {
  Json devices = Json::array();
  for (const auto &[identity, device] : summary.devices) {
    Json entry = {{"device", identity}, {"tests", Json::object()}, {"groups", Json::array()}};
    for (const auto &[index, name] : std::views::enumerate(fuzz::outcomeNames)) {
      const auto count = device.tests.find(static_cast<Outcome>(index));
      entry["tests"][name] = count == device.tests.end() ? 0 : count->second;
    }
    for (const fuzz::Group &group : device.groups) {
      Json findings = Json::array();
      for (const Finding &finding : group.findings)
        findings.push_back(report::toJson(finding));
      entry["groups"].push_back({{"tests", group.tests}, {"findings", std::move(findings)}});
    }
    devices.push_back(std::move(entry));
  }
  return {{"devices", std::move(devices)}};
}

std::string textOf(const Finding &finding, const TextReport &text) {
  std::string lines =
      headOf(finding, text) + text.remark("report", (finding.folder / "report.txt").string());
  if (finding.lines > mostShownLines)
    return lines;
  const std::string source = reduce::launchOf(finding).source;
  const std::size_t tests = source.find("!*/");
  for (const std::string_view line :
       split(trim(source.substr(tests == std::string::npos ? 0 : tests + 3)), '\n'))
    lines += std::format("    {}\n", printable(line));
  return lines;
}

Json toJson(const Finding &finding) {
  Json json = {{"folder", finding.folder.string()}};
  json.update(reduce::recordOf(finding));
  return json;
}

std::string unreduced(const std::string &file, const std::string &test, const std::string &why,
                      const std::optional<verify::KernelResult> &seen, TextReport &text) {
  return std::format("{} {}\n", text.paint(Style::Strong, std::format("{}: {}:", file, test)),
                     printable(why)) +
         (seen ? text.details(*seen) : "");
}

} // namespace lockstep::report
