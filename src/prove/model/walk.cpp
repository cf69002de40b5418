#include "prove/model/walk.h"

#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <format>

namespace lockstep::prove {

namespace {

Hypothesis::Topic topicOfWrap(const Walk &walk, const Value &value, Site site) {
  const ir::Instruction &user = walk.kernel[site.value];
  const bool ofOperand = user.op != ir::Op::Phi && site.slot < user.operands.size();
  const ir::ValueId wrapped = ofOperand ? user.operands[site.slot] : site.value;
  if (walk.analysis.isIndex[wrapped])
    return Hypothesis::Topic::WideIndex;
  return walk.analysis.feedsAddress[wrapped] && value.term->has(trait::ids | trait::counters)
             ? Hypothesis::Topic::WideSource
             : Hypothesis::Topic::WideValue;
}

} // namespace

Walk::Walk(TermPool &terms, const ir::Kernel &walked, const KernelFacts &analysed,
           const LaunchSpace &launches, Plan &hopes)
    : pool(terms), kernel(walked), analysis(analysed), space(launches), plan(hopes),
      values(walked.instructions.size()), at{.guard = terms.truth(true)} {
  model.always = at.guard;
  for (const Term id : variablesWith(trait::ids))
    other.bind(id, twinOf(id));
  model.facts.emplace_back();
  model.loops.resize(kernel.loops.size());
  model.edges.resize(kernel.blocks.size());
}

void Walk::addFacts(std::vector<Fact> facts) {
  model.facts.push_back({std::move(facts), at.facts});
  at.facts = static_cast<std::uint32_t>(model.facts.size() - 1);
}

void Walk::learn(Term fact, Term subject) {
  if (!fact.isTrue())
    addFacts({{implies(at.guard, fact), subject}});
}

std::vector<Term> Walk::variablesWith(Traits inputs) const {
  std::vector<Term> found;
  for (const std::span<const Term> variables :
       std::initializer_list<std::span<const Term>>{space.localId, space.groupId, counters})
    for (const Term variable : variables)
      if (variable->has(inputs))
        found.push_back(variable);
  return found;
}

Term Walk::functionOf(Symbol symbol, Traits inputs) {
  symbol.traits |= inputs & (trait::open | trait::data);
  return pool.apply(std::move(symbol), variablesWith(inputs));
}

Term Walk::arbitrary(ir::ValueId site, const Range &range) {
  return functionOf({.name = std::format("any%{}", site), .range = range, .source = site},
                    trait::inputs & ~trait::open);
}

void Walk::hopeFor(Value &value, const Range &range, Site site, Hypothesis::Topic topic) {
  // Only a guard could keep arbitrary data in range.
  const bool hopeless = value.term->has(trait::data) && !at.guard->has(trait::data) &&
                        !value.term->has(trait::counters);
  if (value.range.within(range) || value.range.meet(range).empty() || hopeless ||
      !analysis.feedsDecision[site.value] || plan.hopeAt(site) == Plan::Hope::None)
    return;
  model.hypotheses.push_back({site, {site.value, at, value.term, value.range, range}, topic});
  value.range = value.range.meet(range);
}

Value Walk::view(Value value, unsigned bits, bool isSigned, Site site) {
  const Range type = Range::ofType(bits, isSigned);
  if (value.range.within(type))
    return value;
  const Int slack = plan.hopeAt(site) == Plan::Hope::NotAbove ? twoTo(bits) : 0;
  hopeFor(value, {type.lo - slack, type.hi}, site,
          bits >= 32 ? topicOfWrap(*this, value, site) : Hypothesis::Topic::Range);
  if (value.range.within(type))
    return value;

  const Term wrapped = wrapInto(value.term, value.range, type);
  if (!value.term->range.within(value.range))
    for (const Addend &added : Polynomial::of(wrapped - value.term).addends)
      if (added.monomial->kind == Kind::Choice)
        learn(inRange(value.term, value.range), added.monomial);
  return {wrapped, wrapped->range.meet(type)};
}

std::set<ir::ObjectId> Walk::targetsOf(Term object) const {
  if (object.isConstant())
    return {static_cast<ir::ObjectId>(object->value)};
  if (object->kind == Kind::Choice) {
    std::set<ir::ObjectId> targets = targetsOf(object->operands[1]);
    targets.merge(targetsOf(object->operands[2]));
    return targets;
  }
  const auto found = carriedTargets.find(object->symbol);
  return found == carriedTargets.end() ? std::set{unknownObject} : found->second;
}

} // namespace lockstep::prove
