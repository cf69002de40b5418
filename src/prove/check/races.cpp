#include "prove/check/races.h"

#include "prove/check/bundles.h"
#include "prove/check/hand_off.h"
#include "prove/check/ordering.h"
#include "prove/check/tickets.h"
#include "prove/model/entries.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <utility>

namespace lockstep::prove {
namespace {

constexpr std::size_t pairsWorthASolver = 16;
/// After so many, the solver is taken to be no better at a kernel's bundles than deduction. Halving
/// any bundle down to its members takes fewer.
constexpr unsigned missesInARow = 16;

/// That a narrow constant lies within a wide one, where that has the same bytes.
Term repeatsPart(const Access &wide, Term wideOffset, const Access &narrow, Term narrowOffset) {
  std::vector<Term> places;
  if (wide.value.isConstant() && narrow.value.isConstant())
    for (Int at = 0; at + narrow.bytes <= wide.bytes; ++at)
      if (floorModulo((wide.value->value >> (8 * at)) - narrow.value->value,
                      twoTo(8 * static_cast<unsigned>(narrow.bytes))) == 0)
        places.push_back(equal(narrowOffset, wideOffset + at));
  return anyOf(wideOffset.pool(), places);
}

/// Whether the two raise the same questions.
bool alike(const PlacedAccess &x, const PlacedAccess &y) {
  const Access &a = *x.access;
  const Access &b = *y.access;
  return a.offset == b.offset && x.made == y.made && a.bytes == b.bytes && a.mode == b.mode &&
         a.scope == b.scope && a.value == b.value && x.lastBarrier == y.lastBarrier &&
         x.lastTeamBarriers == y.lastTeamBarriers && x.lastGridBarrier == y.lastGridBarrier &&
         a.anyLane == b.anyLane;
}

class RaceCheck {
public:
  RaceCheck(Inquiry &owner, Ordering &order, HandOffs &handed, ir::ObjectId id,
            std::vector<PlacedAccess> all)
      : inquiry_(owner), problem_(owner.problem), ordering_(order), handOffs_(handed), object_(id),
        accesses_(std::move(all)),
        otherGroup_(problem_.kernel.objects[id].space != ir::Space::Local &&
                            owner.checks.racesBetweenGroups
                        ? problem_.otherGroup()
                        : problem_.pool.truth(false)),
        anyOther_(problem_.anyOther()) {}

  void run() {
    const Bundles bundles(accesses_);
    const std::vector<const Bundle *> &roots = bundles.roots();
    for (std::size_t i = 0; i < roots.size(); ++i)
      for (std::size_t j = i; j < roots.size(); ++j)
        checkBundles(*roots[i], *roots[j]);
  }

private:
  void checkBundles(const Bundle &a, const Bundle &b) {
    if ((!a.writes && !b.writes) || inquiry_.closed(DefectKind::Race))
      return;
    if (a.only != nullptr && b.only != nullptr) {
      checkPair(*a.only, *b.only);
    } else if (areApart(a, b)) {
      return;
    } else if (&a == &b) {
      checkBundles(*a.halves[0], *a.halves[0]);
      checkBundles(*a.halves[0], *a.halves[1]);
      checkBundles(*a.halves[1], *a.halves[1]);
    } else {
      for (const Bundle *half : (a.size >= b.size ? a : b).halves)
        checkBundles(*half, a.size >= b.size ? b : a);
    }
  }

  /// Whether addresses and barriers alone keep all members of two bundles from racing.
  bool areApart(const Bundle &a, const Bundle &b) {
    if (ordering_.hasGroupCopies())
      return false;
    const auto cannotMeet = [&](Substitution &other, Term distinct) {
      const Term meet = a.made && other(b.made) && distinct &&
                        overlap(a.offsets[0], a.bytes, other(b.offsets[1]), b.bytes);
      if (a.size * b.size < pairsWorthASolver)
        return problem_.solver.refutesAtOnce(meet);
      if (const bool isDeduced = problem_.solver.refutesQuickly(meet);
          isDeduced || missesLeft_ == 0)
        return isDeduced;
      const bool isRefuted = inquiry_.impossible(meet, Effort::Brief);
      missesLeft_ = isRefuted ? missesInARow : missesLeft_ - 1;
      return isRefuted;
    };
    const bool ordered = !ordering_.hasExits() && !a.hasCopy && !b.hasCopy &&
                         std::ranges::none_of(a.lastBarriers, [&](ir::ValueId site) {
                           return b.lastBarriers.contains(site);
                         });
    return cannotMeet(problem_.anywhere, otherGroup_) &&
           (ordered || cannotMeet(problem_.inGroup, a.hasCopy || b.hasCopy || a.anyLane != b.anyLane
                                                        ? problem_.model.always
                                                        : problem_.otherThread()));
  }

  void checkPair(const PlacedAccess &first, const PlacedAccess &second) {
    const Access &a = *first.access;
    const Access &b = *second.access;
    const auto span = [](const Access &x) { return x.offset->range + Range{0, x.bytes - 1}; };
    if ((a.mode == Access::Mode::Read && b.mode == Access::Mode::Read) ||
        span(a).meet(span(b)).empty() ||
        inquiry_.closed(DefectKind::Race, object_, std::array{a.site, b.site}))
      return;
    // Atomics agree with each other only among the threads that both their scopes take in.
    const ir::Scope scope = std::min(a.scope, b.scope);
    const auto colliding = [&](Substitution &other) {
      const Term meet = overlap(a.offset, a.bytes, other(b.offset), b.bytes);
      if (meet.isFalse())
        return meet;
      return first.made && other(second.made) && meet &&
             ticketsDiffer(problem_, a.offset, other(b.offset));
    };
    if (scope >= ir::Scope::Device)
      return;
    const bool alone = mayRaceInOneThread(a, b);
    if (!otherGroup_.isFalse()) {
      const Term anywhere = colliding(problem_.anywhere);
      if (!alone && problem_.solver.refutesAtOnce(anywhere && anyOther_))
        return;
      for (const Term unordered : ordering_.unorderedInGrid(first, second))
        if (!ruleOut(a, b, anywhere && otherGroup_ && unordered, problem_.anywhere))
          return;
    }
    if (scope >= ir::Scope::Group || !ordering_.mayBeUnordered(first, second))
      return;
    const Term inGroup = colliding(problem_.inGroup);
    if (!alone && problem_.solver.refutesAtOnce(inGroup && problem_.otherThread()))
      return;
    for (const Term unordered : ordering_.unordered(first, second))
      if (!ruleOut(a, b, inGroup && unordered, problem_.inGroup))
        return;
  }

  /// That a race between the two would do no harm: the write stores what the other write does, or
  /// what the read would give without it.
  Term harmless(const Access &a, const Access &b, Substitution &other) const {
    const auto plain = [](const Access &x) {
      return x.scope == ir::Scope::None && x.value.exists();
    };
    if (!plain(a) || !plain(b))
      return problem_.pool.truth(false);
    if (a.bytes != b.bytes)
      return a.bytes > b.bytes ? repeatsPart(a, a.offset, b, other(b.offset))
                               : repeatsPart(b, other(b.offset), a, a.offset);
    return equal(a.offset, other(b.offset)) && equal(a.value, other(b.value));
  }

  bool ruleOut(const Access &a, const Access &b, Term race, Substitution &other) {
    if (problem_.solver.refutesAtOnce(race) || handOffs_.order(a, b, race, other))
      return true;
    race = withEntryFacts(race);
    Suspicion suspicion{DefectKind::Race, {a.site, b.site}, object_};
    for (const Term part : {race, b.offset, a.offset})
      if (const ir::ValueId culprit = culpritIn(part); culprit != ir::none)
        suspicion.culprit = culprit;
    const Term tolerated = harmless(a, b, other);
    if (!inquiry_.checks.tolerateBenignRaces || tolerated.isFalse())
      return inquiry_.ruleOut(std::move(suspicion), race);
    if (inquiry_.impossible(race, Effort::Brief))
      return true;
    const auto knownIfRead = [&](const Access &x) {
      return x.mode == Access::Mode::Read ? problem_.being(x.at, {x.value}) : problem_.model.always;
    };
    if (!inquiry_.ruleOut(std::move(suspicion),
                          race && !tolerated && knownIfRead(a) && other(knownIfRead(b))))
      return false;
    if (inquiry_.impossible(race))
      return true;
    const std::string here = lineOf(problem_.kernel, a.site);
    const std::string there = lineOf(problem_.kernel, b.site);
    inquiry_.note(std::format("tolerated a race on {} that changes no value, at {}",
                              problem_.kernel.objects[object_].name,
                              here == there ? here : std::format("{} and {}", here, there)));
    return true;
  }

  Inquiry &inquiry_;
  Problem &problem_;
  Ordering &ordering_;
  HandOffs &handOffs_;
  ir::ObjectId object_;
  std::vector<PlacedAccess> accesses_;
  Term otherGroup_;
  unsigned missesLeft_ = missesInARow;
  Term anyOther_;
};

} // namespace

Term overlap(Term first, Int firstBytes, Term second, Int secondBytes) {
  TermPool &pool = first.pool();
  Polynomial distance = Polynomial::of(second - first);
  const Range meeting =
      Range{1 - secondBytes, firstBytes - 1} - Range::only(std::exchange(distance.constant, 0));
  const Int stride = distance.content();
  if (stride == 0)
    return pool.truth(meeting.contains(0));
  const Range steps{ceilDivide(meeting.lo, stride), floorDivide(meeting.hi, stride)};
  if (steps.empty())
    return pool.truth(false);
  distance.divideBy(stride);
  return equal(distance.toTerm(pool) - steps.lo, pool.apply({"shift", {0, steps.hi - steps.lo}}));
}

void checkRaces(Inquiry &inquiry, const ExitedThreads &exited, std::optional<ir::ObjectId> only) {
  Problem &problem = inquiry.problem;
  const std::vector<ir::Object> &objects = problem.kernel.objects;
  // Local memory comes first, since it tells the most about the block that a kernel is meant for.
  std::map<std::pair<ir::Space, ir::ObjectId>, std::vector<const Access *>> byObject;
  for (const Access &access : problem.model.accesses)
    if (access.object < objects.size() && objects[access.object].space != ir::Space::Private &&
        access.object == only.value_or(access.object))
      byObject[{objects[access.object].space, access.object}].push_back(&access);

  std::map<std::pair<ir::Space, bool>, Ordering> orderings;
  HandOffs handOffs(inquiry);
  for (const auto &[key, accesses] : byObject) {
    const ir::ObjectId object = key.second;
    if (std::ranges::all_of(accesses,
                            [](const Access *x) { return x->mode == Access::Mode::Read; }))
      continue;
    const Fenced fence = fenceOf(objects[object]);
    const std::pair kind(objects[object].space, fence == &ir::Spaces::image);
    Ordering &ordering =
        orderings.try_emplace(kind, problem, inquiry.checks, exited, fence).first->second;
    std::vector<PlacedAccess> distinct;
    std::map<std::pair<std::uint32_t, ir::ValueId>, std::vector<std::size_t>> similar;
    for (const Access *access : accesses) {
      PlacedAccess placed = ordering.place(*access);
      std::vector<std::size_t> &kept = similar[{
          access->offset->id, placed.lastBarrier.empty() ? ir::none : placed.lastBarrier[0].site}];
      if (!ordering.dependsOnPosition() && !handOffs.exist() &&
          std::ranges::any_of(kept, [&](std::size_t i) { return alike(distinct[i], placed); }))
        continue;
      kept.push_back(distinct.size());
      distinct.push_back(std::move(placed));
    }
    RaceCheck(inquiry, ordering, handOffs, object, std::move(distinct)).run();
  }
}

} // namespace lockstep::prove
