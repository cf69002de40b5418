#include "verify/check_kernel.h"

#include "prove/prover.h"
#include "support/text.h"
#include "verify/describe_defect.h"
#include "verify/describe_doubt.h"
#include "verify/doubts_behind.h"
#include "verify/race_picture.h"
#include "verify/rehearsal.h"
#include "verify/replay.h"
#include "verify/witness_search.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace lockstep::verify {
namespace {

bool isUnsupported(const prove::Outcome &outcome) {
  return std::ranges::contains(outcome.unsettled, prove::Suspicion::Cause::NotModelled,
                               &prove::Suspicion::cause);
}

/// No layout of the arguments excuses a read of local memory that races with a write.
bool lacksBarrier(const ir::Kernel &kernel, const simulate::Finding &finding) {
  return finding.kind == DefectKind::Race &&
         kernel.objects[finding.object].space == ir::Space::Local &&
         std::ranges::contains(finding.parties, simulate::Party::Action::Read,
                               &simulate::Party::action);
}

bool isSuspected(const simulate::Finding &finding, const prove::Suspicion &suspicion) {
  return finding.kind == suspicion.kind &&
         (finding.kind != DefectKind::Race || finding.object == suspicion.object);
}

/// The witness is free to choose a distance between two pointers that the host code left open.
bool mayRestOnDistance(const ir::Kernel &kernel, const simulate::Finding &finding) {
  return finding.object < kernel.objects.size() &&
         kernel.objects[finding.object].space == ir::Space::Global &&
         std::ranges::any_of(
             kernel.parameters,
             [](const ir::Parameter &parameter) {
               return parameter.isHostValue && parameter.name.starts_with("host::pointer_distance");
             });
}

Doubt doubtOfArguments(const prove::Inference &inferred, bool stillSeen) {
  const std::string help = "state what the host guarantees with --assume, or give the launch with "
                           "--block, --grid and --arg";
  if (stillSeen || inferred.conditions.empty())
    return {"precondition: not found",
            "there is a defect for some arguments, and it was not found out which ones the kernel "
            "is meant for",
            {},
            help};
  return {"precondition: not enough for a proof",
          "there is a defect for some arguments; none was seen, nor ruled out, if " +
              join(inferred.conditions, " && "),
          {},
          help};
}

void setUnknown(KernelResult &result, const ir::Kernel &kernel, const prove::Outcome &outcome) {
  result.verdict = Verdict::Unknown;
  const bool unsupported = isUnsupported(outcome);
  result.reason = unsupported        ? Reason::Unsupported
                  : outcome.timedOut ? Reason::Timeout
                                     : Reason::Unproved;
  // What is not modelled may well be the cause of every other doubt.
  for (const prove::Suspicion &suspicion : outcome.unsettled)
    if (!unsupported || suspicion.cause == prove::Suspicion::Cause::NotModelled)
      addDoubt(result.doubts, describeDoubt(kernel, suspicion));
  if (outcome.timedOut)
    result.doubts.push_back(doubtOfTime());
}

class KernelCheck {
public:
  KernelCheck(const ir::Kernel &source, const KernelOptions &options)
      : kernel_(source), launchIsFromHost_(options.launchIsFromHost),
        recordsReplays_(options.recordsReplays), drawsRaces_(options.drawsRaces),
        looksBehindFindings_(options.looksBehindFindings),
        request_{options.launch, options.checks, options.anyBlockSize, options.deadline},
        prover_(kernel_, request_), search_(kernel_, request_) {
    if (options.checksSelf)
      request_.rehearse = std::bind_front(rehearse, std::cref(kernel_), std::ref(search_));
  }

  KernelResult run() {
    KernelResult result = decide();
    if (looksBehindFindings_ && result.verdict != Verdict::Verified &&
        result.reason != Reason::NeedsPrecondition && result.reason != Reason::Timeout)
      lookBehind(result);
    if (request_.rehearse) {
      const prove::SelfCheck done = prover_.checkSelf();
      result.notes.push_back(
          std::format("self-check: Z3 confirmed {} of {} steps, and {} runs bore out {} claims",
                      done.stepsConfirmed, done.steps, done.runs, done.claimsBorneOut));
    }
    return result;
  }

private:
  KernelResult decide() {
    const launch::Family &launch = request_.launch;
    const bool launchGiven =
        (launch.block || kernel_.requiredBlock) && launch.grid && !launchIsFromHost_;
    prove::Outcome outcome = prover_.prove(
        confirmInto(sightings_), launchGiven ? prove::Extent::Everything : prove::Extent::Glance);
    if (outcome.proved())
      return proved(Verdict::Verified, std::move(outcome));
    if (!launchGiven && !outcome.timedOut) {
      std::optional<KernelResult> result = underPrecondition(outcome);
      restsOnInferred_ = result.has_value();
      if (result)
        return std::move(*result);
      outcome = proveEverything();
      if (outcome.proved() && sightings_.empty())
        return proved(Verdict::Verified, std::move(outcome));
    }
    return sightings_.empty() ? undecided(std::move(outcome)) : refuted(sightings_);
  }

  /// The search for a verdict ends early, which would let one accepted finding hide any other.
  void lookBehind(KernelResult &result) {
    std::vector<Sighting> further;
    const prove::Confirm confirmOnce = [&](const prove::Suspicion &suspicion,
                                           const prove::Candidate &candidate) {
      const auto shows = [&](const Sighting &seen) {
        return seen.finding.kind == suspicion.kind && suspicion.object != ir::none &&
               seen.finding.object == suspicion.object;
      };
      return std::ranges::any_of(further, shows) || confirmInto(further)(suspicion, candidate);
    };
    const prove::Outcome outcome =
        restsOnInferred_ ? prover_.proveUnderInferred(confirmOnce, prove::Extent::EveryAccess)
                         : prover_.prove(confirmOnce, prove::Extent::EveryAccess);
    if (result.verdict == Verdict::Defect)
      result.defects.append_range(describeNew(further));
    result.doubtsBehind = doubtsBehind(result, kernel_, outcome);
  }

  prove::Confirm confirmInto(std::vector<Sighting> &sightings) {
    return [&](const prove::Suspicion &suspicion, const prove::Candidate &candidate) {
      const std::vector<Sighting> seen = search_.confirm(suspicion, candidate);
      sightings.append_range(seen);
      return !seen.empty();
    };
  }

  const prove::Outcome &proveEverything() {
    if (!everything_) {
      std::vector<Sighting> all;
      everything_ = prover_.prove(confirmInto(all), prove::Extent::Everything);
      if (!all.empty())
        sightings_ = std::move(all);
    }
    return *everything_;
  }

  static KernelResult proved(Verdict verdict, prove::Outcome outcome) {
    return {.verdict = verdict,
            .assumptions = std::move(outcome.assumptions),
            .bounds = std::move(outcome.bounds),
            .notes = std::move(outcome.notes)};
  }

  [[nodiscard]] Defect describe(const Sighting &sighting) const {
    Defect defect = describeDefect(kernel_, sighting);
    if (recordsReplays_)
      defect.replay = replayOf(kernel_, sighting);
    if (drawsRaces_ && defect.kind == DefectKind::Race)
      defect.picture = pictureOf(kernel_, sighting);
    return defect;
  }

  std::vector<Defect> describeNew(const std::vector<Sighting> &sightings) {
    std::vector<Defect> defects;
    // One cure tends to mend all the races on an array, so the first of them speaks for the rest.
    for (const Sighting &sighting : sightings)
      if (!mayRestOnDistance(kernel_, sighting.finding) &&
          described_.emplace(sighting.finding.kind, describeFinding(kernel_, sighting).array())
              .second)
        defects.push_back(describe(search_.plainest(sighting)));
    return defects;
  }

  KernelResult refuted(const std::vector<Sighting> &sightings) {
    std::vector<Defect> defects = describeNew(sightings);
    if (defects.empty())
      return {
          .verdict = Verdict::Unknown,
          .reason = Reason::Unproved,
          .doubts = {{"pointers may overlap",
                      "there is a defect if they do, and the host code leaves their distance open",
                      {},
                      "check the distance yourself, and pass --ignore-launches to take them to be "
                      "apart"}},
          .withoutPrecondition = describe(sightings.front())};
    return {.verdict = Verdict::Defect, .defects = std::move(defects)};
  }

  KernelResult undecided(prove::Outcome outcome) const {
    for (prove::Suspicion &suspicion : outcome.unsettled)
      if (suspicion.cause != prove::Suspicion::Cause::NotModelled)
        suspicion.cause = search_.causeOf(suspicion);
    KernelResult result;
    setUnknown(result, kernel_, outcome);
    return result;
  }

  /// Where a search has ended with no proof: there is no witness at all, or one that no condition
  /// like those found could excuse.
  bool needsNoDoubt(const prove::Inference &inferred) {
    if (sightings_.empty() && !proveEverything().refuted)
      return true;
    const simulate::Finding &first = sightings_[0].finding;
    return !inferred.shapesBlock && lacksBarrier(kernel_, first) &&
           (!inferred.outcome || kernel_.objects[first.object].bytes);
  }

  /// The first witness may rest on a launch that the kernel was never meant for.
  std::optional<KernelResult> underPrecondition(const prove::Outcome &outcome) {
    if (isUnsupported(outcome) && sightings_.empty() &&
        !prover_.prove(confirmInto(sightings_), prove::Extent::UntilFirstFailure).refuted)
      return undecided(outcome);
    std::vector<ir::ValueId> sites;
    for (const Sighting &sighting : sightings_ | std::views::take(1))
      for (const simulate::Party &party : sighting.finding.parties)
        if (party.instruction != ir::none && sighting.finding.kind != DefectKind::Assertion)
          sites.push_back(party.instruction);
    if (sites.empty() && !outcome.unsettled.empty() &&
        outcome.unsettled[0].kind != DefectKind::Assertion)
      sites = outcome.unsettled[0].sites;
    std::vector<Sighting> stillSeen;
    // No conditions were sought against any other defect than the one at which the search stopped.
    const prove::Confirm confirmSuspected = [&](const prove::Suspicion &suspicion,
                                                const prove::Candidate &candidate) {
      for (Sighting &seen : search_.confirm(suspicion, candidate))
        if (isSuspected(seen.finding, suspicion) || lacksBarrier(kernel_, seen.finding))
          stillSeen.push_back(std::move(seen));
      return !stillSeen.empty();
    };
    std::optional<prove::Inference> inferred = prover_.inferPrecondition(
        confirmSuspected, sites, std::bind_front(&WitnessSearch::exercises, &search_));
    const bool proves = inferred && inferred->outcome && inferred->outcome->proved();
    if (!inferred || (inferred->conditions.empty() && (!inferred->isIncomplete || proves)))
      return std::nullopt;
    if (!stillSeen.empty() &&
        (!inferred->isIncomplete || lacksBarrier(kernel_, stillSeen[0].finding)))
      return refuted(stillSeen);

    // The first look may only have been too brief, for a proof or for a witness.
    if (proves && sightings_.empty() && !inferred->dividesByArgument &&
        (inferred->wasEasy ||
         std::ranges::contains(outcome.unsettled, prove::Suspicion::Cause::SolverGaveUp,
                               &prove::Suspicion::cause)))
      if (prove::Outcome closer =
              prover_.prove(confirmInto(sightings_), prove::Extent::UntilFirstFailure);
          closer.proved())
        return proved(Verdict::Verified, std::move(closer));

    KernelResult result;
    if (proves) {
      result = proved(Verdict::Unknown, std::move(*inferred->outcome));
      result.reason = Reason::NeedsPrecondition;
      result.precondition = join(inferred->conditions, " && ");
      result.conditions = std::move(inferred->conditions);
    } else if (stillSeen.empty() && needsNoDoubt(*inferred)) {
      return std::nullopt;
    } else {
      result = undecided(inferred->outcome.value_or(prove::Outcome{}));
      result.doubts.insert(result.reason == Reason::Unsupported ? result.doubts.end()
                                                                : result.doubts.begin(),
                           doubtOfArguments(*inferred, !stillSeen.empty()));
    }
    if (const auto &seen = stillSeen.empty() ? sightings_ : stillSeen; !seen.empty())
      result.withoutPrecondition = describe(seen[0]);
    return result;
  }

  const ir::Kernel &kernel_;
  bool launchIsFromHost_;
  bool recordsReplays_;
  bool drawsRaces_;
  bool looksBehindFindings_;
  prove::Request request_;
  prove::Prover prover_;
  WitnessSearch search_;
  std::vector<Sighting> sightings_;
  std::set<std::pair<DefectKind, std::string>> described_;
  bool restsOnInferred_ = false;
  std::optional<prove::Outcome> everything_;
};

} // namespace

KernelResult checkKernel(const ir::Kernel &kernel, const KernelOptions &options) {
  return KernelCheck(kernel, options).run();
}

} // namespace lockstep::verify
