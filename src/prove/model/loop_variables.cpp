#include "prove/model/loop_variables.h"

#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"

#include <algorithm>
#include <format>

namespace lockstep::prove {
namespace {

constexpr std::uint8_t firstSlot = 0;
constexpr std::uint8_t nextSlot = 1;
constexpr std::uint8_t invariantSlots = 2;
constexpr std::uint8_t guardedFormSlot = 7;
constexpr std::uint8_t objectSlots = 8;

} // namespace

LoopVariables::LoopVariables(Walk &state, const ir::Block &header,
                             std::span<const Value> firstValues)
    : walk(state), firstPhi(header.begin), counter(state.counters.back()) {
  for (ir::ValueId phi = firstPhi; const Value &first : firstValues) {
    const ir::Type type = walk.kernel[phi].type;
    if (type == ir::Type::Pointer) {
      variables.push_back({.phi = phi});
      variables.push_back({.phi = phi, .isObject = true});
    } else {
      const bool isSigned =
          type != ir::Type::I1 && (walk.analysis.usedAsSigned[phi] || first.range.hi < 0);
      variables.push_back({.phi = phi, .bits = ir::bitsOf(type), .isSigned = isSigned});
    }
    ++phi;
  }
  for (Variable &variable : variables) {
    variable.first = typed(variable, firstValues[variable.phi - firstPhi], firstSlot);
    const Plan::LoopVariable &learnt = walk.plan.loopVariables[siteOf(variable, firstSlot)];
    variable.unsolved = walk.functionOf(
        {std::format("{}%{}", variable.isObject ? "object" : "carried", variable.phi),
         typeOf(variable), trait::unsolved},
        (learnt.inputs | variable.first.term->traits | counter->traits) & trait::inputs);
    if (variable.isObject) {
      std::set<ir::ObjectId> targets = walk.targetsOf(variable.first.term);
      targets.insert_range(learnt.targets);
      walk.carriedTargets[variable.unsolved->symbol] = std::move(targets);
    }
  }
}

Site LoopVariables::siteOf(const Variable &variable, std::uint8_t slot) {
  return {variable.phi, static_cast<std::uint8_t>(slot + (variable.isObject ? objectSlots : 0))};
}

Range LoopVariables::typeOf(const Variable &variable) {
  return variable.bits == 0 ? Range{} : Range::ofType(variable.bits, variable.isSigned);
}

Value LoopVariables::partOf(const Variable &variable, const Value &value) {
  if (variable.bits == 0)
    return Value::of(variable.isObject ? value.object : value.term);
  return variable.bits == 1 ? Value::of(indicator(value.term)) : value;
}

Value LoopVariables::typed(const Variable &variable, const Value &value, std::uint8_t slot) {
  const Value part = partOf(variable, value);
  return variable.bits == 0
             ? part
             : walk.view(part, variable.bits, variable.isSigned, siteOf(variable, slot));
}

bool LoopVariables::worthSolving() const {
  return std::ranges::any_of(variables, [&](const Variable &variable) {
    return !ir::isFloat(walk.kernel[variable.phi].type);
  });
}

Value LoopVariables::currentValue(const Variable &variable) const {
  if (!variable.recurrence)
    return Value::of(variable.unsolved);
  Value value = Value::of(variable.recurrence->value());
  if (!variable.recurrence->wraps())
    value.range = value.range.meet(typeOf(variable));
  if (variable.recurrence->shrinks())
    value.range = value.range.meet(variable.first.range.join(Range::only(0)));
  return value;
}

void LoopVariables::enter() {
  for (const Variable &variable : variables) {
    const Value value = currentValue(variable);
    Value &phi = walk.values[variable.phi];
    if (variable.isObject)
      phi.object = value.term;
    else
      phi = variable.bits == 1 ? Value::of(value.term > 0) : value;
  }
}

void LoopVariables::guessFrom(std::span<const Value> nextValues) {
  std::vector<Trial> trials;
  for (const Variable &variable : variables) {
    const Value &next = nextValues[variable.phi - firstPhi];
    trials.push_back({variable.first, variable.unsolved, typed(variable, next, nextSlot).term,
                      partOf(variable, next).term, variable.bits == 0 ? 0 : twoTo(variable.bits)});
  }
  for (std::size_t i = 0; Variable &variable : variables) {
    const Trial &trial = trials[i++];
    if (ir::isFloat(walk.kernel[variable.phi].type) ||
        walk.plan.loopVariables[siteOf(variable, firstSlot)].hasNoClosedForm)
      continue;
    variable.recurrence = Recurrence::guess(trial, trials, counter);
    // A truth value is read without wrapping.
    if (variable.bits == 1 && variable.recurrence && variable.recurrence->wraps())
      variable.recurrence.reset();
  }
}

std::vector<Fact> LoopVariables::confirm(std::span<const Value> nextValues) {
  std::vector<Fact> facts;
  std::vector<std::pair<const Variable *, Term>> unsolved;
  Substitution afterIteration(counter, counter + 1);
  for (const Variable &variable : variables) {
    const Value &given = nextValues[variable.phi - firstPhi];
    const Value next = typed(variable, given, nextSlot);
    if (!variable.recurrence) {
      confirmUnsolved(variable, next, facts);
      unsolved.emplace_back(&variable, next.term);
      afterIteration.bind(variable.unsolved, next.term);
    } else if (!variable.recurrence->follows(next.term, partOf(variable, given).term)) {
      walk.plan.loopVariables[siteOf(variable, firstSlot)].hasNoClosedForm = true;
      walk.plan.outdated = true;
    } else if (walk.analysis.feedsDecision[variable.phi] && !variable.recurrence->shrinks()) {
      const Value value = currentValue(variable);
      facts.push_back({inRange(value.term, value.range), counter});
    }
  }
  for (const auto &[variable, next] : unsolved)
    inferGuardedForm(*variable, next, afterIteration, facts);
  return facts;
}

/// A variable that steps only under a condition has the closed form of that step for as long as the
/// condition holds, if a thread that once fails it always does. That is a candidate like the
/// others.
void LoopVariables::inferGuardedForm(const Variable &variable, Term next,
                                     Substitution &afterIteration, std::vector<Fact> &facts) {
  const Site site = siteOf(variable, guardedFormSlot);
  if (next->kind != Kind::Choice || variable.isObject ||
      !walk.analysis.feedsDecision[variable.phi] || walk.plan.hopeAt(site) == Plan::Hope::None)
    return;
  const bool stepsWhenTrue = next->operands[2] == variable.unsolved;
  if (!stepsWhenTrue && next->operands[1] != variable.unsolved)
    return;
  const Term stepped = next->operands[stepsWhenTrue ? 1 : 2];
  const Trial trial{variable.first, variable.unsolved, stepped, stepped,
                    variable.bits == 0 ? 0 : twoTo(variable.bits)};
  const Term steps = stepsWhenTrue ? next->operands[0] : !next->operands[0];
  const std::optional<Recurrence> form = Recurrence::guess(trial, std::span(&trial, 1), counter);
  if (!form || (steps->has(trait::data) && steps->has(counter->traits)))
    return;
  const Term candidate = implies(steps, equal(variable.unsolved, form->value()));
  walk.model.hypotheses.push_back(
      {site,
       {variable.phi, walk.at, indicator(afterIteration(candidate)), {0, 1}, Range::only(1)},
       Hypothesis::Topic::Invariant});
  facts.push_back({candidate, variable.unsolved});
}

void LoopVariables::confirmUnsolved(const Variable &variable, const Value &next,
                                    std::vector<Fact> &facts) {
  // The variable is a function of certain ids and counters only if its next value is one too.
  Plan::LoopVariable &learnt = walk.plan.loopVariables[siteOf(variable, firstSlot)];
  if (const Traits missing = next.term->traits & ~variable.unsolved->traits & trait::inputs) {
    learnt.inputs |= missing;
    walk.plan.outdated = true;
  }
  if (variable.isObject)
    for (const ir::ObjectId target : walk.targetsOf(next.term))
      if (!walk.targetsOf(variable.unsolved).contains(target)) {
        learnt.targets.insert(target);
        walk.plan.outdated = true;
      }
  if (!walk.analysis.feedsDecision[variable.phi] || ir::isFloat(walk.kernel[variable.phi].type))
    return;
  const Term previous = Substitution(counter, counter - 1)(next.term);
  facts.push_back({formulaChoice(counter <= 0, equal(variable.unsolved, variable.first.term),
                                 equal(variable.unsolved, previous)),
                   variable.unsolved});
  if (!variable.isObject && variable.bits != 1)
    inferInvariants(variable, next, facts);
}

/// Each candidate holds for counter 0. It is assumed at the header, and is a hypothesis at the back
/// edge; those that fail are dropped until the rest prove each other.
void LoopVariables::inferInvariants(const Variable &variable, const Value &next,
                                    std::vector<Fact> &facts) {
  const Term first = variable.first.term;
  const auto candidates = [&](Term value, Term iterations) {
    std::vector<Term> nonNegative = {value - first, first - value, first + iterations - value};
    if (variable.first.range.lo >= 0)
      nonNegative.push_back(value);
    return nonNegative;
  };
  const std::vector<Term> now = candidates(variable.unsolved, counter);
  const std::vector<Term> after = candidates(next.term, counter + 1);
  for (std::size_t i = 0; i < now.size(); ++i) {
    Value claimed = Value::of(after[i]);
    walk.hopeFor(claimed, {0, infinity},
                 siteOf(variable, static_cast<std::uint8_t>(invariantSlots + i)));
    if (claimed.range.lo >= 0)
      facts.push_back({now[i] >= 0, variable.unsolved});
  }
}

} // namespace lockstep::prove
