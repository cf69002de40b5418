#include "prove/check/problem.h"

#include "prove/model/history.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <utility>

namespace lockstep::prove {
namespace {

/// A larger limit on a value tells a proof nothing.
constexpr Int largestLimit = twoTo(80);

Term differs(const LaunchSpace::Dimensions &ids, Substitution &second) {
  std::vector<Term> cases;
  for (const Term id : ids)
    cases.push_back(!equal(id, second(id)));
  return anyOf(ids[0].pool(), cases);
}

} // namespace

Problem::Problem(const ir::Kernel &source, const LaunchSpace &launches, const AccessModel &modelled,
                 Term standing, const std::set<ir::ObjectId> &unsteady, Solver &decider)
    : kernel(source), space(launches), model(modelled), pool(standing.pool()), solver(decider),
      background(standing), distrusted(unsteady), speaksOfOthers_(source.uses(ir::Op::Other)) {
  const auto rename = [](const auto &variables, std::initializer_list<Substitution *> threads) {
    for (const Term variable : variables)
      if (!variable.isConstant())
        for (Substitution *thread : threads) {
          thread->bind(variable, twinOf(variable));
          // What an annotation says of the other thread, the second thread says of the first.
          thread->bind(twinOf(variable), variable);
        }
  };
  rename(space.localId, {&inStep, &alongside, &inGroup, &anywhere});
  rename(model.counters, {&inGroup, &anywhere});
  rename(space.groupId, {&inStep, &anywhere});
}

Term Problem::being(const Point &at, std::vector<Term> about) const {
  std::vector<Term> known = {background, at.guard};
  std::vector<const Fact *> waiting;
  for (std::uint32_t group = at.facts; group != ir::none; group = model.facts[group].previous)
    for (const Fact &fact : model.facts[group].facts) {
      if (!fact.subject.exists())
        known.push_back(fact.holds);
      else if (!fact.holds.isTrue())
        waiting.push_back(&fact);
    }

  about.append_range(known);
  TermSet mentioned;
  while (!about.empty() && !waiting.empty()) {
    for (const Term term : std::exchange(about, {}))
      visitParts(term, mentioned, [](Term) {});
    std::erase_if(waiting, [&](const Fact *fact) {
      if (!mentioned.contains(fact->subject))
        return false;
      about.push_back(fact->holds);
      return true;
    });
    known.append_range(about);
  }
  return allOf(pool, known);
}

Term Problem::below(const Claim &claim) const {
  if (claim.known.lo >= claim.allowed.lo)
    return pool.truth(false);
  return being(claim.at, {claim.value}) &&
         inRange(claim.value, {claim.known.lo < -largestLimit ? -infinity : claim.known.lo,
                               claim.allowed.lo - 1});
}

Term Problem::above(const Claim &claim) const {
  if (claim.known.hi <= claim.allowed.hi)
    return pool.truth(false);
  return being(claim.at, {claim.value}) &&
         inRange(claim.value,
                 {claim.allowed.hi + 1, claim.known.hi > largestLimit ? infinity : claim.known.hi});
}

Term Problem::otherThread() {
  const Term distinct = differs(space.localId, anywhere);
  return speaksOfOthers_ ? distinct && !otherGroup() : distinct;
}

Term Problem::anyOther() { return differs(space.localId, anywhere) || otherGroup(); }
Term Problem::otherGroup() { return differs(space.groupId, anywhere); }

Term Problem::sameTeam(Term width) {
  const Term warp = quotient(space.linearId(), width);
  return equal(warp, alongside(warp));
}

Term Problem::precedes(Instance first, Substitution &asFirst, Instance second,
                       Substitution &asSecond, std::size_t sharedLoops) const {
  const std::vector<ir::LoopId> around = loopsAround(kernel, first.block);
  const std::vector<ir::LoopId> aroundSecond = loopsAround(kernel, second.block);
  const auto common =
      static_cast<std::size_t>(std::ranges::mismatch(around, aroundSecond).in1 - around.begin());

  Term earlier = pool.truth(common <= sharedLoops && first.site < second.site);
  for (std::size_t depth = std::min(common, sharedLoops); depth-- > 0;) {
    const Term counter = model.loops[around[depth]].counter;
    const Term lead = asSecond(counter) - asFirst(counter);
    earlier = lead > 0 || (zero(lead) && earlier);
  }
  return earlier;
}

} // namespace lockstep::prove
