#include "verify/witness_search.h"

#include "ir/scalar_text.h"
#include "ir/slice.h"
#include "verify/sites.h"

#include <algorithm>
#include <array>
#include <utility>

namespace lockstep::verify {
namespace {

using Pattern = launch::Fill::Pattern;

struct Variant {
  launch::Fill fill;
  /// Open floating-point arguments are this, or alternately this and `oddFloat`.
  double evenFloat = 0;
  double oddFloat = 0;
};

/// Between them these make stored values differ, indices collide, and comparisons go both ways.
constexpr std::array<Variant, 6> variants = {{
    {{Pattern::Index, 1}, 2, 3},
    {{Pattern::Scattered, 0, 7}, 0.5, 0.25},
    {{Pattern::Constant, 0}, 1, -1},
    {{Pattern::Constant, 1}, 0, 1},
    {{Pattern::Scattered, -100, 100}, -1, 100},
    {{Pattern::Scattered, 0, 1'000'000'000}, 1000, 0.001},
}};

constexpr std::uint64_t stepsForWitness = 40'000'000;
constexpr std::uint64_t largestGroup = 1 << 16;

} // namespace

launch::Launch WitnessSearch::completed(const launch::Launch &partial, std::size_t variant) const {
  const Variant &chosen = variants[variant];
  launch::Launch input = partial;
  for (std::size_t floats = 0; const ir::Parameter &parameter : kernel_.parameters)
    if (ir::isFloat(parameter.type))
      input.scalars.try_emplace(
          parameter.name,
          ir::floatBits(floats++ % 2 == 0 ? chosen.evenFloat : chosen.oddFloat, parameter.type));
  for (std::uint64_t number = 0; const ir::Object &object : kernel_.objects) {
    if (!object.isSetByHost())
      continue;
    launch::Fill &fill = input.buffers[object.name].fill = chosen.fill;
    fill.seed = 1000 * number + variant;
    if (fill.pattern == Pattern::Index)
      fill.low += static_cast<std::int64_t>(number);
    ++number;
  }
  return input;
}

simulate::RunResult WitnessSearch::run(const launch::Launch &input,
                                       const std::vector<launch::Dim3> &groups,
                                       const Checks &checks) {
  if (input.block[0] * input.block[1] * input.block[2] > largestGroup ||
      std::chrono::steady_clock::now() > request_.deadline)
    return {.end = simulate::RunResult::End::OutOfSteps};
  if (!simulator_)
    simulator_.emplace(kernel_);
  simulate::RunOptions options{.checks = checks, .groups = groups, .maxSteps = stepsForWitness};
  // An assumption that comes later may yet void a finding.
  if (kernel_.uses(ir::Op::Assume) || groups.empty())
    options.stepsAfterFinding = stepsForWitness;
  return simulator_->run(input, options);
}

/// A run that overflows or leaves a buffer of unknown length is one that a proof would not cover,
/// unless the prover found that no input avoids it.
bool WitnessSearch::counts(const simulate::Finding &finding,
                           const prove::Suspicion &suspicion) const {
  const bool hasNoTarget = finding.kind == DefectKind::OutOfBounds &&
                           suspicion.kind == finding.kind &&
                           finding.parties[0].instruction == suspicion.sites[0];
  const bool outside =
      finding.kind == DefectKind::Race && kernel_.objects[finding.object].bytes &&
      (finding.byteOffset < 0 ||
       std::cmp_greater_equal(finding.byteOffset, *kernel_.objects[finding.object].bytes));
  if (finding.invented || outside || !(request_.checks.has(finding.kind) || hasNoTarget))
    return false;
  const bool excused = finding.kind == DefectKind::Overflow ||
                       (finding.kind == DefectKind::OutOfBounds && finding.object != ir::none &&
                        !finding.objectBytes &&
                        kernel_.objects[finding.object].origin == ir::Object::Origin::Argument &&
                        finding.byteOffset < 0);
  return !excused || (suspicion.kind == finding.kind &&
                      (finding.kind == DefectKind::Overflow || suspicion.object == finding.object));
}

/// With bounds not checked, a run may go on past the end of a fixed array, if nothing that it might
/// read there decides an address or a branch.
bool WitnessSearch::isHarmlessOverrun(const simulate::Finding &finding) const {
  const ir::ValueId site = finding.parties[0].instruction;
  if (finding.kind != DefectKind::OutOfBounds || request_.checks.has(finding.kind) ||
      (!finding.objectBytes && kernel_[site].op != ir::Op::CheckIndex))
    return false;
  const std::string array = arrayAccessed(kernel_, site);
  const std::vector<bool> decisive = ir::feedsAnyDecision(kernel_);
  for (ir::ValueId id = 0; id < decisive.size(); ++id)
    if (decisive[id] && kernel_[id].op == ir::Op::Load)
      if (const std::string read = arrayAccessed(kernel_, id);
          read.empty() || array.empty() || read == array)
        return false;
  return true;
}

std::vector<Sighting> WitnessSearch::confirm(const prove::Suspicion &suspicion,
                                             const prove::Candidate &candidate) {
  std::vector<Sighting> seen;
  for (std::size_t variant = 0, cutShort = 0;
       variant < variants.size() && seen.empty() && cutShort < 2; ++variant) {
    const launch::Launch input = completed(candidate.launch, variant);
    const simulate::RunResult result = run(input, candidate.groups, request_.checks);
    cutShort += result.end == simulate::RunResult::End::OutOfSteps ? 1 : 0;
    if (result.end == simulate::RunResult::End::AssumptionFailed ||
        (candidate.groups.empty() && result.end == simulate::RunResult::End::OutOfSteps))
      continue;
    const bool uninitialised = std::ranges::contains(
        result.warnings, simulate::Warning::Kind::UninitialisedUse, &simulate::Warning::kind);
    for (const simulate::Finding &finding : result.findings) {
      if (counts(finding, suspicion))
        seen.push_back({finding, input, uninitialised});
      else if (finding.kind == DefectKind::OutOfBounds && !request_.checks.has(finding.kind))
        obstacles_[suspicion.sites] = prove::Suspicion::Cause::LeavesArrayFirst;
      // Whatever follows undefined behaviour or a failed assertion is no evidence.
      if (finding.kind != DefectKind::Race && !isHarmlessOverrun(finding))
        break;
    }
  }
  if (seen.empty() && suspicion.kind == DefectKind::Race && request_.checks.tolerateBenignRaces) {
    Checks strict = request_.checks;
    strict.tolerateBenignRaces = false;
    for (const simulate::Finding &finding :
         run(completed(candidate.launch, 0), candidate.groups, strict).findings)
      if (finding.kind == DefectKind::Race && !finding.invented &&
          std::ranges::is_permutation(
              std::array{finding.parties[0].instruction, finding.parties[1].instruction},
              suspicion.sites))
        obstacles_.try_emplace(suspicion.sites, prove::Suspicion::Cause::EqualValues);
  }
  return seen;
}

bool WitnessSearch::exercises(const prove::Candidate &candidate,
                              const std::vector<ir::ValueId> &sites) {
  for (std::size_t variant = 0; variant < 2; ++variant) {
    const simulate::RunResult result =
        run(completed(candidate.launch, variant), {{0, 0, 0}}, request_.checks);
    if (result.end != simulate::RunResult::End::AssumptionFailed && !result.blockVisits.empty() &&
        std::ranges::all_of(sites, [&](ir::ValueId site) {
          const ir::BlockId block = kernel_.blockOf(site);
          return result.blockVisits[block] >= (kernel_.blocks[block].loop == ir::none ? 1U : 2U);
        }))
      return true;
  }
  return false;
}

} // namespace lockstep::verify
