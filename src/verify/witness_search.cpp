#include "verify/witness_search.h"

#include "ir/coordinates.h"
#include "ir/slice.h"
#include "ir/unsigned_index.h"
#include "verify/data_search.h"
#include "verify/inputs.h"
#include "verify/sites.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace lockstep::verify {
namespace {

using End = simulate::RunResult::End;

constexpr std::uint64_t stepsForWitness = 40'000'000;
/// For one run a kernel, if the usual steps end before the suspect instructions.
constexpr std::uint64_t stepsForLongRun = 400'000'000;
constexpr std::uint64_t stepsForSearch = 16'000'000;
constexpr std::uint64_t stepsForAllSearches = 64'000'000;
constexpr std::uint64_t stepsForFirstLook = 2'000'000;
/// Limits on a grid that is run as a whole because its groups work together.
constexpr double mostCooperatingGroups = 1024;
constexpr double mostCooperatingThreads = 1 << 18;
/// Where the model knows too little, the solver may well choose the wrong groups.
constexpr double mostGroupsTriedAnyway = 8;
constexpr std::size_t mostCellsTried = 24;
constexpr std::uint64_t ordersTried = 4;

double volume(const launch::Dim3 &sizes) {
  return static_cast<double>(sizes[0]) * static_cast<double>(sizes[1]) *
         static_cast<double>(sizes[2]);
}

/// Every group of a small grid, and otherwise those that the solver chose.
std::vector<launch::Dim3> groupsUpTo(const prove::Candidate &candidate, double most) {
  const launch::Dim3 &grid = candidate.launch.grid;
  if (candidate.groups.empty() || volume(grid) > most ||
      volume(grid) * volume(candidate.launch.block) > mostCooperatingThreads)
    return candidate.groups;
  std::vector<launch::Dim3> all;
  all.reserve(grid[0] * grid[1] * grid[2]);
  for (std::uint64_t i = 0; i < grid[0] * grid[1] * grid[2]; ++i)
    all.push_back({i % grid[0], i / grid[0] % grid[1], i / grid[0] / grid[1]});
  return all;
}

/// Whether the kernel may count on the lanes of a warp staying together.
bool reliesOnConvergence(const ir::Kernel &kernel, const Checks &checks) {
  return checks.lockStepWidth > 1 ||
         std::ranges::any_of(kernel.instructions, [](const ir::Instruction &x) {
           return x.unsynchronised ||
                  (x.op == ir::Op::Warp &&
                   static_cast<ir::WarpOp>(x.immediate) == ir::WarpOp::ActiveMask);
         });
}

bool reaches(const ir::Kernel &kernel, const simulate::RunResult &result,
             const std::vector<ir::ValueId> &sites) {
  return std::ranges::all_of(
      sites, [&](ir::ValueId site) { return result.blockVisits[kernel.blockOf(site)] != 0; });
}

bool usesUninitialised(const simulate::RunResult &result) {
  return std::ranges::contains(result.warnings, simulate::Warning::Kind::UninitialisedUse,
                               &simulate::Warning::kind);
}

/// Gives a buffer of unknown length one that an unsigned index leaves if it wraps below zero. A
/// length that the kernel or the user states takes its place.
prove::Candidate withLengthFor(const ir::Kernel &kernel, const prove::Suspicion &suspicion,
                               prove::Candidate candidate) {
  if (suspicion.kind != DefectKind::OutOfBounds || suspicion.object >= kernel.objects.size() ||
      !ir::strideOfUnsignedIndex(kernel, suspicion.sites[0], suspicion.object))
    return candidate;
  const ir::Object &object = kernel.objects[suspicion.object];
  std::optional<std::uint64_t> &bytes = object.origin == ir::Object::Origin::DynamicShared
                                            ? candidate.launch.sharedBytes
                                            : candidate.launch.buffers[object.name].bytes;
  bytes = bytes.value_or(ir::lengthBelowWraps);
  return candidate;
}

/// Whether a finding is only due to that length, and so none in a buffer of unknown length.
bool restsOnThatLength(const ir::Kernel &kernel, const simulate::Finding &finding,
                       const prove::Suspicion &suspicion) {
  return finding.byteOffset >= 0
             ? finding.parties[0].instruction != suspicion.sites[0]
             : kernel.language == ir::Language::Cuda &&
                   kernel.objects[finding.object].origin == ir::Object::Origin::Argument;
}

} // namespace

const Steering &WitnessSearch::steering() {
  if (!steering_)
    steering_.emplace(kernel_);
  return *steering_;
}

std::vector<Lever> WitnessSearch::leversOf(const std::vector<bool> &slice) {
  std::vector<Lever> levers = steering().leversIn(slice);
  std::erase_if(levers, [&](const Lever &lever) { return startsAtZero(steering(), lever.object); });
  return levers;
}

simulate::RunOptions WitnessSearch::optionsFor(const Groups &groups) const {
  simulate::RunOptions options{
      .checks = request_.checks, .groups = groups, .maxSteps = stepsForWitness};
  // An assumption that comes later may yet void a finding.
  if (kernel_.uses(ir::Op::Assume) || groups.empty())
    options.stepsAfterFinding = stepsForLongRun;
  return options;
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
  if (finding.kind == DefectKind::OutOfBounds &&
      ir::checksCoordinate(kernel_[finding.parties[0].instruction]))
    return hasNoTarget;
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

std::vector<Sighting> WitnessSearch::sightingsIn(const simulate::RunResult &result,
                                                 const launch::Launch &input,
                                                 simulate::RunOptions options,
                                                 const prove::Suspicion &suspicion) {
  std::vector<Sighting> seen;
  if (result.end == End::AssumptionFailed ||
      (options.groups.empty() && result.end == End::OutOfSteps))
    return seen;
  const bool uninitialised = usesUninitialised(result);
  options.maxSteps = options.stepsAfterFinding = result.steps;
  for (simulate::Finding finding : result.findings) {
    if (finding.objectBytes == ir::lengthBelowWraps) {
      if (restsOnThatLength(kernel_, finding, suspicion))
        continue;
      finding.objectBytes.reset();
    }
    if (counts(finding, suspicion))
      seen.push_back({finding, input, options, uninitialised});
    else if (finding.kind == DefectKind::OutOfBounds && !request_.checks.has(finding.kind))
      obstacles_[suspicion.sites] = prove::Suspicion::Cause::LeavesArrayFirst;
    // Whatever follows undefined behaviour or a failed assertion is no evidence.
    if (finding.kind != DefectKind::Race && !isHarmlessOverrun(finding))
      break;
  }
  return seen;
}

bool WitnessSearch::hasSignals() {
  return std::ranges::any_of(std::views::iota(ir::ObjectId{0}) |
                                 std::views::take(kernel_.objects.size()),
                             [&](ir::ObjectId object) { return steering().isSignal(object); });
}

/// Where threads wait for each other or count each other, the groups that the solver chose may not
/// be enough, and their order matters. The first is always the solver's choice.
std::vector<simulate::RunOptions> WitnessSearch::schedulesFor(const prove::Candidate &candidate) {
  std::vector schedules = {optionsFor(candidate.groups)};
  const bool signals = hasSignals();
  if (!signals && !kernel_.uses(ir::Op::GridBarrier))
    return schedules;
  const Groups all = groupsUpTo(candidate, mostCooperatingGroups);
  if (all.size() > candidate.groups.size())
    schedules.push_back(optionsFor(all));
  if (signals && all.size() > 1)
    schedules.push_back(optionsFor({all.rbegin(), all.rend()}));
  if (signals && steering().flow().handsOff() && !reliesOnConvergence(kernel_, request_.checks))
    schedules.emplace_back(optionsFor(all)).interleaves = true;
  return schedules;
}

std::vector<Sighting> WitnessSearch::tryVariants(const prove::Suspicion &suspicion,
                                                 const launch::Launch &partial,
                                                 simulate::RunOptions options, std::size_t variants,
                                                 bool dataSteers) {
  for (std::size_t variant = 0, cutShort = 0; variant < variants && cutShort < 2; ++variant) {
    const launch::Launch input = completed(kernel_, steering(), partial, variant);
    simulate::RunResult result = runs_.run(input, options);
    if (!dataSteers && result.steps > stepsForWitness &&
        !reaches(kernel_, result, suspicion.sites) && result.findings.empty() &&
        !std::exchange(ranLong_, true)) {
      options.maxSteps = stepsForLongRun;
      result = runs_.run(input, options);
      options.maxSteps = stepsForWitness;
    }
    if (std::vector<Sighting> seen = sightingsIn(result, input, options, suspicion); !seen.empty())
      return seen;
    cutShort += result.end == End::OutOfSteps ? 1 : 0;
    if (variant == 0 && suspicion.kind == DefectKind::Race && suspicion.sites.size() == 2 &&
        result.tolerated.contains(std::minmax(suspicion.sites[0], suspicion.sites[1])))
      obstacles_.try_emplace(suspicion.sites, prove::Suspicion::Cause::EqualValues);
    // Other contents would make the same accesses, so they matter only if values were equal.
    if (!dataSteers && result.tolerated.empty() && result.findings.empty())
      break;
  }
  return {};
}

/// Threads that make an atomic together never find a flag still down, nor a lock free again.
std::vector<Sighting> WitnessSearch::tryOrders(const prove::Suspicion &suspicion,
                                               const prove::Candidate &candidate) {
  if (!hasSignals() || reliesOnConvergence(kernel_, request_.checks))
    return {};
  const launch::Launch input = completed(kernel_, steering(), candidate.launch, 0);
  simulate::RunOptions options = optionsFor(candidate.groups);
  options.maxSteps = stepsForFirstLook;
  for (options.orderSeed = 1; options.orderSeed <= ordersTried; ++options.orderSeed)
    if (auto seen = sightingsIn(runs_.run(input, options), input, options, suspicion);
        !seen.empty())
      return seen;
  return {};
}

std::optional<Sighting> WitnessSearch::searchData(const prove::Suspicion &suspicion,
                                                  const std::vector<Lever> &levers,
                                                  const launch::Launch &start,
                                                  simulate::RunOptions options, bool keepsCells,
                                                  const Accept &accept) {
  for (const Lever &lever : levers)
    options.traced.insert_range(lever.reads);
  std::optional<Sighting> found;
  const auto attempt = [&](const launch::Launch &input,
                           std::uint64_t steps) -> std::optional<simulate::RunResult> {
    options.maxSteps = steps;
    simulate::RunResult result = runs_.run(input, options);
    for (Sighting &sighting : sightingsIn(result, input, options, suspicion))
      if (accept(sighting)) {
        found = std::move(sighting);
        return std::nullopt;
      }
    return result;
  };
  searched_ +=
      DataSearch(kernel_, levers, suspicion.sites, attempt).run(start, keepsCells, stepsForSearch);
  return found;
}

std::vector<Sighting> WitnessSearch::confirm(const prove::Suspicion &suspicion,
                                             const prove::Candidate &candidate) {
  const prove::Candidate sized = withLengthFor(kernel_, suspicion, candidate);
  const std::vector<bool> slice = steering().sliceFor(suspicion.sites);
  const std::vector<Lever> levers = leversOf(slice);
  bool dataSteers = !levers.empty() || suspicion.sites.empty();
  for (ir::ValueId id = 0; id < slice.size(); ++id)
    dataSteers |= slice[id] && kernel_[id].op == ir::Op::Parameter && ir::isFloat(kernel_[id].type);
  // The first variant starts counters at zero, which makes the likeliest witness.
  const std::vector<simulate::RunOptions> schedules = schedulesFor(candidate);
  for (const simulate::RunOptions &options : std::span(schedules).subspan(1))
    if (auto seen = tryVariants(suspicion, sized.launch, options, 1, dataSteers); !seen.empty())
      return seen;
  if (auto seen = tryVariants(suspicion, sized.launch, schedules[0], variantCount, dataSteers);
      !seen.empty())
    return seen;
  if (const Groups all = groupsUpTo(candidate, mostGroupsTriedAnyway);
      schedules.size() == 1 && all.size() > candidate.groups.size())
    if (auto seen = tryVariants(suspicion, sized.launch, optionsFor(all), 1, dataSteers);
        !seen.empty())
      return seen;
  if (auto seen = tryOrders(suspicion, sized); !seen.empty())
    return seen;
  if (levers.empty() || searched_ >= stepsForAllSearches)
    return {};
  const std::optional<Sighting> found =
      searchData(suspicion, levers, completed(kernel_, steering(), sized.launch, 0),
                 optionsFor(candidate.groups), true,
                 [&](const Sighting &seen) { return seen.finding.kind == suspicion.kind; });
  return found ? std::vector{*found} : std::vector<Sighting>{};
}

Sighting WitnessSearch::plainest(Sighting sighting) {
  prove::Suspicion suspicion{.kind = sighting.finding.kind, .object = sighting.finding.object};
  for (const simulate::Party &party : sighting.finding.parties)
    if (party.instruction != ir::none)
      suspicion.sites.push_back(party.instruction);
  const std::vector<Lever> levers = leversOf(steering().sliceFor(suspicion.sites));
  if (sighting.options.maxSteps > stepsForSearch / 4)
    return sighting;
  simulate::RunOptions options = optionsFor(sighting.options.groups);
  options.interleaves = sighting.options.interleaves;
  options.orderSeed = sighting.options.orderSeed;
  options.maxSteps = stepsForSearch / 4;

  bool wellFormed = isWellFormed(kernel_, levers, sighting.input);
  const Accept isAsGood = [&](const Sighting &seen) {
    return areAlike(seen.finding, sighting.finding) &&
           (!wellFormed || isWellFormed(kernel_, levers, seen.input));
  };
  // Only an index that is out of range can show that an access leaves its array.
  if (!wellFormed && suspicion.kind != DefectKind::OutOfBounds) {
    wellFormed = true;
    const std::optional<Sighting> better =
        searchData(suspicion, levers, sighting.input, options, false, isAsGood);
    wellFormed = better.has_value();
    sighting = better.value_or(sighting);
  }
  std::size_t tried = 0;
  for (const auto &[name, buffer] : launch::Launch(sighting.input).buffers)
    for (std::size_t i = buffer.cells.size(); i-- > 0 && tried++ < mostCellsTried;) {
      launch::Launch input = sighting.input;
      std::vector<launch::Cell> &cells = input.buffers.at(name).cells;
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i));
      const std::vector<Sighting> seen =
          sightingsIn(runs_.run(input, options), input, options, suspicion);
      if (const auto same = std::ranges::find_if(seen, isAsGood); same != seen.end())
        sighting = *same;
    }
  return sighting;
}

WitnessSearch::Trial WitnessSearch::trace(const prove::Candidate &candidate, std::size_t variant,
                                          std::vector<simulate::Trace> &traces) {
  Trial trial{completed(kernel_, steering(), candidate.launch, variant)};
  simulate::RunOptions options = optionsFor(candidate.groups);
  if (!request_.checks.racesBetweenGroups)
    options.groups.resize(1);
  options.maxSteps = stepsForFirstLook;
  options.traces = &traces;
  const simulate::RunResult result = runs_.run(trial.input, options);
  options.traces = nullptr;
  trial.sightings = sightingsIn(result, trial.input, options, {});
  trial.isClean = result.findings.empty() && result.end != End::AssumptionFailed;
  return trial;
}

bool WitnessSearch::exercises(const prove::Candidate &candidate, const prove::Workout &workout) {
  const auto isExercisedBy = [&](const simulate::RunResult &result) {
    return result.end != End::AssumptionFailed && !result.blockVisits.empty() &&
           !(workout.usesOnlyWhatIsWritten && usesUninitialised(result)) &&
           std::ranges::all_of(workout.visits, [&](const prove::Visit &visit) {
             return result.blockVisits[kernel_.blockOf(visit.site)] >= visit.times;
           });
  };
  // The second schedule has every group, which the last one to finish needs.
  const std::vector<simulate::RunOptions> schedules = schedulesFor(candidate);
  simulate::RunOptions options = schedules[std::min<std::size_t>(schedules.size() - 1, 1)];
  for (std::size_t variant = 0; variant < 2; ++variant) {
    const launch::Launch input = completed(kernel_, steering(), candidate.launch, variant);
    for (const std::uint64_t steps : {stepsForFirstLook, stepsForWitness}) {
      options.maxSteps = steps;
      const simulate::RunResult result = runs_.run(input, options);
      if (isExercisedBy(result))
        return true;
      if (result.steps <= steps)
        break;
    }
  }
  return false;
}

} // namespace lockstep::verify
