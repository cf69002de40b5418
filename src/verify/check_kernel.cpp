#include "verify/check_kernel.h"

#include "prove/precondition.h"
#include "prove/prover.h"
#include "verify/describe_defect.h"
#include "verify/describe_doubt.h"
#include "verify/witness_search.h"

#include <algorithm>

namespace lockstep::verify {
namespace {

constexpr std::size_t mostReported = 4;

/// Whether two reports mark the same lines, as the parts of one vector access do.
bool sameLines(const std::vector<Site> &a, const std::vector<Site> &b) {
  return std::ranges::is_permutation(a, b, [](const Site &x, const Site &y) {
    return std::ranges::equal(x.stack, y.stack, {}, &Frame::line, &Frame::line);
  });
}

std::vector<Defect> describeAll(const ir::Kernel &kernel, WitnessSearch &search,
                                const std::vector<Sighting> &sightings) {
  std::vector<Defect> defects;
  std::vector<std::pair<DefectKind, ir::ObjectId>> subjects;
  // One cure tends to mend all the races on an array, so the first of them speaks for the rest.
  for (const Sighting &sighting : sightings) {
    const std::pair subject(sighting.finding.kind, sighting.finding.object);
    if (std::ranges::contains(subjects, subject))
      continue;
    subjects.push_back(subject);
    defects.push_back(describeDefect(kernel, search.plainest(sighting)));
  }
  return defects;
}

void setUnknown(KernelResult &result, const ir::Kernel &kernel, const prove::Outcome &outcome) {
  result.verdict = Verdict::Unknown;
  const bool unsupported = std::ranges::contains(
      outcome.unsettled, prove::Suspicion::Cause::NotModelled, &prove::Suspicion::cause);
  result.reason = unsupported        ? Reason::Unsupported
                  : outcome.timedOut ? Reason::Timeout
                                     : Reason::Unproved;
  for (const prove::Suspicion &suspicion : outcome.unsettled) {
    // What is not modelled may well be the cause of every other doubt.
    if (unsupported && suspicion.cause != prove::Suspicion::Cause::NotModelled)
      continue;
    Doubt doubt = describeDoubt(kernel, suspicion);
    if (result.doubts.size() < mostReported &&
        std::ranges::none_of(result.doubts,
                             [&](const Doubt &x) { return sameLines(x.sites, doubt.sites); }))
      result.doubts.push_back(std::move(doubt));
  }
  if (outcome.timedOut)
    result.doubts.push_back(
        {"timeout", "the time ran out", {}, "raise --timeout, or pin sizes with --arg"});
}

std::optional<std::string> preconditionFor(const ir::Kernel &kernel, const prove::Request &request,
                                           WitnessSearch &search, const Sighting &sighting) {
  std::vector<ir::ValueId> sites;
  for (const simulate::Party &party : sighting.finding.parties)
    if (party.instruction != ir::none)
      sites.push_back(party.instruction);
  return prove::findPrecondition(
      kernel, request, sighting.input,
      [&](const prove::Suspicion &suspicion, const prove::Candidate &candidate) {
        return !search.confirm(suspicion, candidate).empty();
      },
      [&](const prove::Candidate &candidate) { return search.exercises(candidate, sites); });
}

} // namespace

KernelResult checkKernel(const ir::Kernel &kernel, const KernelOptions &options) {
  const prove::Request request{options.launch, options.checks, options.anyBlockSize,
                               options.deadline};
  WitnessSearch search(kernel, request);
  std::vector<Sighting> sightings;
  prove::Outcome outcome = prove::prove(
      kernel, request, [&](const prove::Suspicion &suspicion, const prove::Candidate &candidate) {
        const std::vector<Sighting> seen = search.confirm(suspicion, candidate);
        sightings.append_range(seen);
        return !seen.empty();
      });

  KernelResult result;
  if (outcome.proved()) {
    result.verdict = Verdict::Verified;
    result.assumptions = std::move(outcome.assumptions);
    result.bounds = std::move(outcome.bounds);
    result.notes = std::move(outcome.notes);
    return result;
  }
  if (sightings.empty()) {
    for (prove::Suspicion &suspicion : outcome.unsettled)
      if (suspicion.cause != prove::Suspicion::Cause::NotModelled)
        suspicion.cause = search.causeOf(suspicion);
    setUnknown(result, kernel, outcome);
    return result;
  }

  const bool launchGiven = (options.launch.block || kernel.requiredBlock) && options.launch.grid;
  if (!launchGiven)
    if (std::optional<std::string> condition =
            preconditionFor(kernel, request, search, sightings[0])) {
      result.verdict = Verdict::Unknown;
      result.reason = Reason::NeedsPrecondition;
      result.precondition = std::move(*condition);
      result.withoutPrecondition = describeDefect(kernel, sightings[0]);
      return result;
    }
  result.verdict = Verdict::Defect;
  result.defects = describeAll(kernel, search, sightings);
  return result;
}

} // namespace lockstep::verify
