#include "prove/check/problem.h"

#include "prove/model/history.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <utility>

namespace lockstep::prove {
namespace {

Term differs(const LaunchSpace::Dimensions &ids, Substitution &second) {
  std::vector<Term> cases;
  for (const Term id : ids)
    cases.push_back(!equal(id, second(id)));
  return anyOf(ids[0].pool(), cases);
}

} // namespace

Term twinOf(Term variable) {
  Symbol twin = *variable->symbol;
  twin.name += "'";
  return variable.pool().apply(std::move(twin));
}

Problem::Problem(const ir::Kernel &source, const LaunchSpace &launches, const AccessModel &modelled,
                 Term standing, Solver &decider)
    : kernel(source), space(launches), model(modelled), pool(standing.pool()), solver(decider),
      background(standing) {
  const auto rename = [](const auto &variables, std::initializer_list<Substitution *> threads) {
    for (const Term variable : variables)
      if (!variable.isConstant())
        for (Substitution *thread : threads)
          thread->bind(variable, twinOf(variable));
  };
  rename(space.localId, {&alongside, &inGroup, &anywhere});
  rename(model.counters, {&inGroup, &anywhere});
  rename(space.groupId, {&anywhere});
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
         inRange(claim.value, {claim.known.lo, claim.allowed.lo - 1});
}

Term Problem::above(const Claim &claim) const {
  if (claim.known.hi <= claim.allowed.hi)
    return pool.truth(false);
  return being(claim.at, {claim.value}) &&
         inRange(claim.value, {claim.allowed.hi + 1, claim.known.hi});
}

Term Problem::otherThread() { return differs(space.localId, anywhere); }
Term Problem::otherGroup() { return differs(space.groupId, anywhere); }

Term Problem::sameWarp(Int width) {
  const Term warp = quotient(space.linearId(), width);
  return equal(warp, alongside(warp));
}

Term Problem::precedes(ir::ValueId first, ir::BlockId firstBlock, ir::ValueId second,
                       ir::BlockId secondBlock, std::size_t sharedLoops) {
  const std::vector<ir::LoopId> around = loopsAround(kernel, firstBlock);
  const std::vector<ir::LoopId> aroundSecond = loopsAround(kernel, secondBlock);
  const auto common = static_cast<std::size_t>(
      std::ranges::mismatch(around, aroundSecond).in1 - around.begin());
  // The caller knows that the two are never in one run of a loop deeper than `sharedLoops`.
  Term earlier = pool.truth(common <= sharedLoops && first < second);
  for (std::size_t depth = std::min(common, sharedLoops); depth-- > 0;) {
    const Term counter = model.loops[around[depth]].counter;
    earlier = counter < inGroup(counter) || (equal(counter, inGroup(counter)) && earlier);
  }
  return earlier;
}

} // namespace lockstep::prove
