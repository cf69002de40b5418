#include "report/watch.h"

#include <array>

namespace lockstep::report {
namespace {

Json toJson(const watch::CallId &call, const watch::Sites &sites) {
  Json stack = Json::array();
  for (const auto &[file, line, column, function] : sites[call.site].frames)
    stack.push_back({{"file", file}, {"line", line}, {"column", column}, {"function", function}});
  const bool isAccess = call.function == trace::Function::Extension;
  return {{"function", isAccess ? Json() : Json(signatureOf(call.function).name)},
          {"process", call.process},
          {"thread", call.thread},
          {"stack", stack}};
}

Json toJson(const watch::Finding &finding, const watch::Sites &sites) {
  constexpr std::array severities = {"defect", "warning", "note"};
  const watch::RuleText &rule = textOf(finding.rule);
  Json calls = Json::array();
  for (const auto &[call, text] : finding.roles)
    calls.emplace_back(toJson(call, sites))["role"] = text;
  return {{"rule", rule.name},
          {"severity", severities.at(std::to_underlying(rule.severity))},
          {"message", finding.message},
          {"count", finding.count},
          {"calls", calls},
          {"help", rule.help},
          {"specification", rule.section}};
}

Json toJson(const watch::Ending &ending) {
  constexpr std::array causes = {"exit", "signal", "timeout", "deadlock", "interrupt"};
  return {{"ending", causes.at(std::to_underlying(ending.cause))},
          {"code", ending.code},
          {"seconds", ending.seconds}};
}

Json toJson(const watch::Trial &trial, const watch::Sites &sites) {
  constexpr std::array outcomes = {"failed",          "retried", "not-reached",
                                   "claimed-success", "crashed", "hung"};
  return {{"call", toJson(trial.call, sites)},
          {"outcome", outcomes.at(std::to_underlying(trial.outcome))},
          {"program", toJson(trial.ending)}};
}

Json toJson(const watch::KernelVerdict &kernel, const watch::Sites &sites) {
  Json json = report::toJson(kernel.result);
  json.update({{"launches", kernel.launches},
               {"call", toJson(kernel.call, sites)},
               {"saved", kernel.savedFiles}});
  return json;
}

Json listOf(const auto &items, const watch::Sites &sites) {
  Json list = Json::array();
  for (const auto &item : items)
    list.push_back(toJson(item, sites));
  return list;
}

} // namespace

Json toJson(const watch::Report &report) {
  return {{"program", toJson(report.ending)},
          {"processes", report.processes},
          {"calls", report.calls},
          {"findings", listOf(report.findings, report.sites)},
          {"openCalls", listOf(report.openCalls, report.sites)},
          {"kernels", listOf(report.kernels, report.sites)},
          {"injections", report.trials ? listOf(*report.trials, report.sites) : Json()}};
}

} // namespace lockstep::report
