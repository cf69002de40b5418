#include "report/builds.h"

#include "device/source/options.h"
#include "report/diagnostics.h"
#include "report/fault.h"
#include "report/json.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>

namespace lockstep::report {
namespace {

using compile::Attempt;
using Outcome = Attempt::Outcome;
using Severity = compile::Diagnostic::Severity;

constexpr std::array allOutcomes = {Outcome::Built, Outcome::Rejected, Outcome::Failed,
                                    Outcome::NotTried};

Style styleOf(Outcome outcome) { return outcome == Outcome::Built ? Style::Good : Style::Bad; }

std::string wordsFor(Outcome outcome) {
  return outcome == Outcome::NotTried ? "not tried" : std::string(nameOf(outcome));
}

/// The driver's name, unless it has several of the devices.
std::string shortName(const Attempt &attempt, std::span<const Attempt> all) {
  const auto isAlike = [&](const Attempt &other) {
    return other.device.driver.name == attempt.device.driver.name;
  };
  return std::ranges::count_if(all, isAlike) == 1 ? attempt.device.driver.name
                                                  : attempt.device.label();
}

std::vector<compile::Diagnostic> attributed(std::span<const Attempt> attempts,
                                            Verbosity verbosity) {
  std::vector<compile::Diagnostic> all;
  for (auto &[diagnostics, speakers] : mergeDiagnostics(attempts)) {
    if (verbosity == Verbosity::Quiet && diagnostics.front().severity == Severity::Remark)
      continue;
    std::vector<std::string> names;
    names.reserve(speakers.size());
    for (const std::size_t speaker : speakers)
      names.push_back(shortName(attempts[speaker], attempts));
    // The message of a fault begins with the device.
    if (attempts.size() > 1 && !attempts[speakers.front()].fault)
      diagnostics.front().message += " [" + join(names, ", ") + "]";
    all.append_range(diagnostics);
  }
  return all;
}

/// In the terms of the source's language.
std::string resourcesOf(const device::KernelInfo &kernel, launch::Api api) {
  const bool isCuda = api == launch::Api::Cuda;
  std::vector<std::string> parts;
  if (kernel.registers)
    parts.push_back(countOf(*kernel.registers, "register"));
  const auto addMemory = [&](const std::optional<std::uint64_t> &bytes, std::string_view space) {
    if (bytes)
      parts.push_back(std::format("{} B {}", *bytes, space));
  };
  addMemory(kernel.localBytes, isCuda ? "shared" : "local");
  addMemory(kernel.privateBytes, isCuda ? "stack" : "private");
  addMemory(kernel.constantBytes, "constant");
  const std::string_view group = isCuda ? "block" : "group";
  if (const auto &size = kernel.requiredGroup)
    parts.push_back(std::format("{} {},{},{}", group, (*size)[0], (*size)[1], (*size)[2]));
  else if (kernel.largestGroup)
    parts.push_back(std::format("{} up to {}", group, *kernel.largestGroup));
  if (!kernel.requiredGroup && kernel.groupMultiple.value_or(1) > 1)
    parts.push_back(std::format("best in multiples of {}", *kernel.groupMultiple));
  return parts.empty() ? "no figures" : join(parts, ", ");
}

/// A launch file may be built with several sets of macros.
std::string subjectOf(const launch::Source &source) {
  std::vector<std::string> macros;
  for (const device::Macro &macro : device::sortOptions(source.options).macros)
    macros.push_back(macro.option());
  return macros.empty() ? source.name : std::format("{} [{}]", source.name, join(macros, " "));
}

Json toJson(const Attempt &attempt) {
  Json kernels = Json::array();
  for (const device::KernelInfo &kernel : attempt.build.kernels)
    kernels.push_back({{"name", kernel.name},
                       {"registers", kernel.registers},
                       {"localBytes", kernel.localBytes},
                       {"privateBytes", kernel.privateBytes},
                       {"constantBytes", kernel.constantBytes},
                       {"largestGroup", kernel.largestGroup},
                       {"groupMultiple", kernel.groupMultiple},
                       {"requiredGroup", kernel.requiredGroup}});
  return {{"device", attempt.device.label()},
          {"driver", attempt.device.driver.name},
          {"driverVersion", attempt.device.info.driverVersion},
          {"outcome", nameOf(attempt.outcome)},
          {"fault", attempt.fault ? report::toJson(*attempt.fault) : Json()},
          {"kernels", kernels},
          {"binary", attempt.savedAs.empty() ? Json() : Json(attempt.savedAs)},
          {"seconds", attempt.seconds},
          {"log", attempt.build.log}};
}

} // namespace

std::string textOf(const launch::Source &source, std::span<const Attempt> attempts,
                   Verbosity verbosity, TextReport &text) {
  std::string lines = textOf(attributed(attempts, verbosity), source, text);
  if (verbosity == Verbosity::Quiet)
    return lines;
  for (const Attempt &attempt : attempts) {
    lines += std::format("{} {} on {}\n", text.paint(Style::Strong, subjectOf(source) + ":"),
                         text.paint(styleOf(attempt.outcome), wordsFor(attempt.outcome)),
                         printable(attempt.device.label()));
    for (const device::KernelInfo &kernel : attempt.build.kernels)
      lines += text.remark("kernel " + kernel.name, resourcesOf(kernel, source.api));
    if (attempt.outcome == Outcome::Built && attempt.build.kernels.empty())
      lines += text.remark("note", source.api == launch::Api::Cuda
                                       ? "it has no kernels; --kernel instantiates a template"
                                       : "it has no kernels");
    lines += text.remark("saved", attempt.savedAs);
    if (verbosity == Verbosity::Verbose)
      for (const std::string_view line : split(attempt.build.log, '\n'))
        lines += text.remark("log", line.substr(0, line.find_last_not_of('\r') + 1));
  }
  return lines;
}

std::string summaryOf(std::span<const Outcome> outcomes, const TextReport &text) {
  if (outcomes.size() < 2)
    return {};
  std::vector<std::string> parts;
  for (const Outcome outcome : allOutcomes)
    if (const auto count = std::ranges::count(outcomes, outcome); count != 0)
      parts.push_back(text.paint(styleOf(outcome), std::format("{} {}", count, wordsFor(outcome))));
  return std::format("\n{} {}\n", text.paint(Style::Strong, "summary:"), join(parts, ", "));
}

std::vector<Alert> alertsOf(const launch::Source &source, std::span<const Attempt> attempts) {
  std::vector<Alert> alerts;
  for (const auto &[severity, file, line, column, message] :
       attributed(attempts, Verbosity::Quiet)) {
    const verify::Frame place = {file.empty() ? source.name : file, line, column};
    if (severity == Severity::Note && !alerts.empty())
      alerts.back().sites.push_back({.stack = {place}, .label = message});
    else
      alerts.push_back(
          {.rule = "compile",
           .level = severity == Severity::Error ? Alert::Level::Error : Alert::Level::Warning,
           .message = message,
           .sites = {{.stack = {place}}},
           .subject = message});
  }
  return alerts;
}

Json toJson(const launch::Source &source, std::span<const Attempt> attempts) {
  Json diagnostics = Json::array();
  for (const compile::Shared &shared : mergeDiagnostics(attempts)) {
    diagnostics.push_back(toJson(shared.diagnostics).front());
    for (const std::size_t speaker : shared.attempts)
      diagnostics.back()["devices"].push_back(attempts[speaker].device.label());
  }
  Json builds = Json::array();
  for (const Attempt &attempt : attempts)
    builds.push_back(toJson(attempt));
  return {{"file", source.name},
          {"language", source.api == launch::Api::Cuda ? "cuda" : "opencl"},
          {"options", source.options},
          {"diagnostics", diagnostics},
          {"builds", builds}};
}

Json toJson(std::span<const Outcome> outcomes) {
  Json counts;
  for (const Outcome outcome : allOutcomes)
    counts[std::string(nameOf(outcome))] = std::ranges::count(outcomes, outcome);
  return counts;
}

} // namespace lockstep::report
