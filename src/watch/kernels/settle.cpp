#include "watch/kernels/settle.h"

#include <algorithm>
#include <format>
#include <set>

namespace lockstep::watch {
namespace {

using verify::Defect;
using verify::KernelResult;
using verify::Verdict;
using Contents = Workbench::Contents;

std::pair<DefectKind, std::set<std::uint32_t>> placeOf(const Defect &defect) {
  std::set<std::uint32_t> lines;
  for (const verify::Site &site : defect.sites)
    if (!site.stack.empty())
      lines.insert(site.stack.front().line);
  return {defect.kind, lines};
}

bool showsAnyOf(const KernelResult &run, const KernelResult &proof) {
  return std::ranges::any_of(run.defects, [&](const Defect &seen) {
    return std::ranges::contains(proof.defects, placeOf(seen), placeOf);
  });
}

Checks checksOfRun(bool toleratesBenignRaces) {
  Checks checks = {.tolerateBenignRaces = toleratesBenignRaces};
  checks.kinds.insert(DefectKind::Uninitialised);
  return checks;
}

KernelResult provedByRun(KernelResult run, const KernelResult &proof, const Launch &launch) {
  run.file = proof.file;
  run.line = proof.line;
  if (!launch.local)
    run.assumptions.emplace_back("the size of group that the driver chooses does not matter");
  return run;
}

/// With unknown contents a kernel may never end.
KernelResult runOnUnknownContents(const Launch &launch, Workbench &workbench) try {
  return workbench.run(launch, Contents::Unknown, checksOfRun(false));
} catch (const InputError &error) {
  return notChecked(error.what());
}

/// The prover's witness may need contents that the program never passes.
KernelResult undecided(KernelResult proof, std::string message, std::string help) {
  if (!proof.defects.empty())
    proof.withoutPrecondition = std::move(proof.defects.front());
  proof.defects.clear();
  proof.verdict = Verdict::Unknown;
  proof.reason = proof.reason.value_or(verify::Reason::Unproved);
  proof.doubts.push_back({"watch: depends on contents", std::move(message), {}, std::move(help)});
  return proof;
}

KernelResult byCapture(const KernelResult &proof, const Launch &launch, Workbench &workbench) {
  if (!workbench.hasCapture(launch))
    return undecided(proof, "it depends on what the buffers hold, and that was not captured",
                     "see the limits on capture in the manual, or try a smaller input");
  KernelResult run = workbench.run(launch, Contents::Captured, checksOfRun(true));
  if (run.verdict == Verdict::Defect) {
    run.notes.emplace_back("the buffers held what the program had put in them");
    return run;
  }
  if (run.verdict != Verdict::Verified)
    return undecided(proof, "on the captured contents, " + run.doubts.at(0).message, "");
  if (!workbench.survey(launch, launch::Survey::Code).isRepeatable)
    return undecided(
        proof,
        "a run on the captured contents showed no defect, but another schedule or size "
        "of group might",
        "");
  run.assumptions.emplace_back("the buffers hold what they did in this run");
  return provedByRun(std::move(run), proof, launch);
}

} // namespace

KernelResult notChecked(const std::string &why) {
  return {.verdict = Verdict::Unknown,
          .reason = verify::Reason::Unsupported,
          .doubts = {{.cause = "watch: not checked", .message = "not checked: " + why}}};
}

KernelResult testBounds(KernelResult proof, const Launch &launch, Workbench &workbench) try {
  KernelResult run =
      workbench.run(launch, workbench.hasCapture(launch) ? Contents::Captured : Contents::Unknown,
                    {.kinds = {DefectKind::OutOfBounds}});
  return run.verdict == Verdict::Defect ? run : proof;
} catch (const InputError &) {
  return proof;
}

KernelResult settle(KernelResult proof, const Launch &launch, Workbench &workbench) {
  if (proof.verdict == Verdict::Error) {
    KernelResult none = notChecked(proof.error);
    none.file = proof.file;
    none.line = proof.line;
    proof = std::move(none);
  }
  const bool hasWitness = !proof.defects.empty() || proof.withoutPrecondition;
  // This stands if the simulator cannot take the launch.
  bool dependsOnContents = !proof.defects.empty() && !proof.defects.front().input.memory.empty();
  try {
    const device::Results &survey = workbench.survey(launch, launch::Survey::Code);
    if (survey.variables.steers)
      return undecided(proof, "it depends on a variable of the program, which cannot be captured",
                       "");
    dependsOnContents = std::ranges::any_of(
        survey.uses, [](const launch::Use &use) { return use.steers && use.mayRead; });
    if (hasWitness && !dependsOnContents)
      return proof;
    KernelResult run = dependsOnContents
                           ? runOnUnknownContents(launch, workbench)
                           : workbench.run(launch, Contents::Unknown, checksOfRun(false));
    if (showsAnyOf(run, proof))
      return proof;
    if (run.verdict != Verdict::Verified)
      return byCapture(proof, launch, workbench);
    return hasWitness || !survey.isRepeatable ? proof : provedByRun(std::move(run), proof, launch);
  } catch (const InputError &error) {
    if (dependsOnContents)
      return undecided(
          proof, std::format("it depends on what the buffers hold, and {}", error.what()), "");
    return proof;
  }
}

} // namespace lockstep::watch
