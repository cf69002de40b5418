#include "compile/builds.h"

#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace lockstep::compile {
namespace {

using Severity = Diagnostic::Severity;
using Cause = device::Fault::Cause;

std::vector<Diagnostic> diagnosticsOf(const device::Fault &fault, const device::Device &device,
                                      const launch::Source &source) {
  std::vector<Diagnostic> diagnostics = {
      {.file = source.name, .message = device.label() + " " + fault.describe()}};
  for (const std::string_view line : split(fault.output, '\n'))
    if (!trim(line).empty())
      diagnostics.push_back({.severity = Severity::Note,
                             .file = source.name,
                             .message = "it printed: " + std::string(trim(line))});
  return diagnostics;
}

Attempt buildOn(const device::Device &device, const launch::Source &source, device::Wanted wanted) {
  Attempt attempt{.device = device};
  const auto start = std::chrono::steady_clock::now();
  try {
    attempt.build = device.open()->build(source, wanted);
    const bool isRejected = std::exchange(attempt.build.program, nullptr) == nullptr;
    attempt.outcome = isRejected ? Attempt::Outcome::Rejected : Attempt::Outcome::Built;
    attempt.diagnostics = readLog(attempt.build.log, source, isRejected);
  } catch (const device::Failure &failure) {
    attempt.outcome =
        isDefect(failure.fault) ? Attempt::Outcome::Failed : Attempt::Outcome::NotTried;
    attempt.fault = failure.fault;
    attempt.diagnostics = diagnosticsOf(failure.fault, device, source);
  }
  attempt.seconds = device::Seconds(std::chrono::steady_clock::now() - start).count();
  return attempt;
}

/// Only some drivers say which option governs a warning.
std::string_view withoutFlag(std::string_view message) {
  return message.ends_with(']') ? message.substr(0, message.rfind(" [-W")) : message;
}

} // namespace

std::string_view nameOf(Attempt::Outcome outcome) {
  constexpr std::array names = {"built", "rejected", "failed", "not-tried"};
  return names.at(std::to_underlying(outcome));
}

bool isDefect(const device::Fault &fault) {
  if (fault.cause == Cause::Error)
    return fault.stage == device::Stage::Build;
  return fault.cause != Cause::Missing && fault.cause != Cause::NoWorker;
}

std::vector<Attempt> buildOnEach(const std::vector<device::Device> &devices,
                                 const SourceFor &sourceFor, device::Wanted wanted) {
  return inParallel(devices, [&](const device::Device &device) {
    return buildOn(device, sourceFor(device.info), wanted);
  });
}

std::vector<Shared> mergeDiagnostics(std::span<const Attempt> attempts) {
  std::vector<Shared> merged;
  std::map<std::string, std::filesystem::path> paths;
  std::map<
      std::tuple<Severity, std::filesystem::path, std::uint32_t, std::uint32_t, std::string_view>,
      std::size_t>
      places;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    const std::vector<Diagnostic> &all = attempts[index].diagnostics;
    for (auto head = all.begin(); head != all.end();) {
      const auto end = std::find_if(head + 1, all.end(), [](const Diagnostic &diagnostic) {
        return diagnostic.severity != Severity::Note;
      });
      const auto [path, isNewFile] = paths.try_emplace(head->file);
      if (isNewFile)
        path->second = absolutePath(head->file);
      const auto [place, isNew] = places.try_emplace(
          {head->severity, path->second, head->line, head->column, withoutFlag(head->message)},
          merged.size());
      // A device's own remarks may repeat, as for each kernel.
      Shared &shared = isNew || merged[place->second].attempts.back() == index
                           ? merged.emplace_back()
                           : merged[place->second];
      shared.attempts.push_back(index);
      if (std::cmp_greater(end - head, shared.diagnostics.size()))
        shared.diagnostics.assign(head, end);
      head = end;
    }
  }
  return merged;
}

} // namespace lockstep::compile
