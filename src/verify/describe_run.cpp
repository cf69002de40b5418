#include "verify/describe_run.h"

#include "ir/shape.h"
#include "verify/describe_defect.h"
#include "verify/sites.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace lockstep::verify {
namespace {

using End = simulate::RunResult::End;
using simulate::Finding;

constexpr std::size_t mostDefects = 20;
constexpr std::size_t mostInventions = 3;

/// One cure tends to mend all the races on an array, or all the lanes of one expression.
std::vector<const Finding *> distinctDefects(const ir::Kernel &kernel, const Checks &checks,
                                             const simulate::RunResult &run) {
  std::vector<const Finding *> defects;
  std::set<std::pair<DefectKind, std::uint32_t>> subjects;
  for (const Finding &finding : run.findings) {
    const std::uint32_t subject = finding.kind == DefectKind::Race
                                      ? finding.object
                                      : lineOf(kernel, finding.parties[0].instruction);
    if (!finding.invented && checks.has(finding.kind) && defects.size() < mostDefects &&
        subjects.emplace(finding.kind, subject).second)
      defects.push_back(&finding);
  }
  return defects;
}

Site siteOf(const ir::Kernel &kernel, const simulate::Party &party, std::string label) {
  return {stackOf(kernel, party.instruction), party.thread, std::move(label)};
}

Doubt doubtOfEnd(const ir::Kernel &kernel, const simulate::RunResult &run) {
  Doubt doubt = {"run: cut short", "the run was cut short: " + run.detail};
  if (run.end == End::AssumptionFailed)
    doubt = {"run: assumption is false",
             "the run does not count: " + run.detail,
             {},
             "give the kernel an input that it allows"};
  else if (run.endedAt && kernel[run.endedAt->instruction].op == ir::Op::Unsupported)
    doubt = {"run: not simulated",
             "the run ended at what cannot be simulated: " + run.detail,
             {},
             "run the kernel on a real device"};
  if (run.endedAt)
    doubt.sites.push_back(siteOf(kernel, *run.endedAt, "gets here"));
  return doubt;
}

Doubt doubtOfInvention(const ir::Kernel &kernel, const simulate::RunResult &run) {
  Doubt doubt = {"run: invented value", "", {}, "run the kernel on a real device"};
  std::string subject = "a possible defect";
  if (run.reliance && run.reliance->object != ir::none) {
    subject = ir::elementName(kernel, run.reliance->object, run.reliance->byteOffset);
  } else if (run.reliance) {
    subject = "a branch or an address";
    doubt.sites.push_back(siteOf(kernel, run.reliance->party, "depends on it here"));
  }
  doubt.message = subject + " rests on a value that the simulator made up";
  for (const ir::ValueId source : run.inventions) {
    const ir::Instruction &instruction = kernel[source];
    if (doubt.sites.size() < mostInventions)
      doubt.sites.push_back({stackOf(kernel, source), std::nullopt,
                             instruction.op == ir::Op::Opaque
                                 ? "not simulated: " + kernel.notes[instruction.immediate]
                                 : "each device may give another value here"});
  }
  return doubt;
}

/// Whatever follows undefined behaviour is no evidence, checked or not.
Doubt doubtOfUnchecked(const ir::Kernel &kernel, const Sighting &sighting) {
  Defect defect = describeFinding(kernel, sighting);
  return {"run: undefined behaviour", defect.message + ", which is not among the checks",
          std::move(defect.sites), std::move(defect.help)};
}

std::vector<std::string> toleratedRaces(const ir::Kernel &kernel, const simulate::RunResult &run) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (const auto &[first, second] : run.tolerated)
    pairs.insert(std::minmax({lineOf(kernel, first), lineOf(kernel, second)}));
  std::vector<std::string> notes;
  for (const auto &[first, second] : pairs | std::views::take(mostDefects))
    notes.push_back(std::format(
        "tolerated a race at {} that changes no value on this input; other data may show it",
        first == second ? std::format("line {}", first)
                        : std::format("lines {} and {}", first, second)));
  return notes;
}

} // namespace

std::optional<KernelResult> describeRun(const ir::Kernel &kernel, const launch::Launch &input,
                                        const simulate::RunOptions &options,
                                        const simulate::RunResult &run) {
  KernelResult result = {.name = kernel.name, .verdict = Verdict::Defect};
  if (kernel.location != ir::none) {
    result.file = kernel.locations[kernel.location].file;
    result.line = kernel.locations[kernel.location].line;
  }
  Sighting sighting = {.input = input, .options = options};
  sighting.options.maxSteps = sighting.options.stepsAfterFinding = run.steps;
  if (run.end != End::AssumptionFailed)
    for (const Finding *finding : distinctDefects(kernel, options.checks, run)) {
      sighting.finding = *finding;
      result.defects.push_back(describeFinding(kernel, sighting));
    }
  if (!result.defects.empty()) {
    if (run.end != End::Finished)
      result.notes.push_back("the run ended early, so its outputs are incomplete: " + run.detail);
    return result;
  }

  if (run.end != End::Finished)
    result.doubts.push_back(doubtOfEnd(kernel, run));
  if (run.end != End::AssumptionFailed) {
    const auto unchecked = std::ranges::find(run.findings, false, &Finding::invented);
    if (unchecked != run.findings.end()) {
      sighting.finding = *unchecked;
      result.doubts.push_back(doubtOfUnchecked(kernel, sighting));
    } else if (run.reliance || !run.findings.empty()) {
      result.doubts.push_back(doubtOfInvention(kernel, run));
    }
  }
  if (result.doubts.empty()) {
    result.verdict = Verdict::Verified;
    result.notes = toleratedRaces(kernel, run);
    return result.notes.empty() ? std::nullopt : std::optional(result);
  }
  result.verdict = Verdict::Unknown;
  result.reason = run.end == End::OutOfSteps || run.end == End::AssumptionFailed
                      ? Reason::Unproved
                      : Reason::Unsupported;
  return result;
}

} // namespace lockstep::verify
