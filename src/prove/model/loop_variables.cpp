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
    : walk_(state), firstPhi_(header.begin), counter_(state.counters.back()) {
  for (ir::ValueId phi = firstPhi_; const Value &first : firstValues) {
    const ir::Type type = walk_.kernel[phi].type;
    if (type == ir::Type::Pointer) {
      variables_.push_back({.phi = phi});
      variables_.push_back({.phi = phi, .isObject = true});
    } else {
      const bool isSigned =
          type != ir::Type::I1 && (walk_.analysis.usedAsSigned[phi] || first.range.hi < 0);
      variables_.push_back({.phi = phi, .bits = ir::bitsOf(type), .isSigned = isSigned});
    }
    ++phi;
  }
  for (Variable &variable : variables_) {
    variable.first = typed(variable, firstValues[variable.phi - firstPhi_], firstSlot);
    const Plan::LoopVariable &learnt = walk_.plan.loopVariables[siteOf(variable, firstSlot)];
    variable.unsolved = walk_.functionOf(
        {.name = std::format("{}%{}", variable.isObject ? "object" : "carried", variable.phi),
         .range = typeOf(variable),
         .traits = trait::unsolved,
         .source = variable.phi},
        (learnt.inputs | variable.first.term->traits | counter_->traits) & trait::inputs);
    if (variable.isObject) {
      std::set<ir::ObjectId> targets = walk_.targetsOf(variable.first.term);
      targets.insert_range(learnt.targets);
      walk_.carriedTargets[variable.unsolved->symbol] = std::move(targets);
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
             : walk_.view(part, variable.bits, variable.isSigned, siteOf(variable, slot));
}

bool LoopVariables::worthSolving() const {
  return std::ranges::any_of(variables_, [&](const Variable &variable) {
    return !ir::isFloat(walk_.kernel[variable.phi].type);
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
  for (const Variable &variable : variables_) {
    const Value value = currentValue(variable);
    Value &phi = walk_.values[variable.phi];
    if (variable.isObject)
      phi.object = value.term;
    else
      phi = variable.bits == 1 ? Value::of(value.term > 0) : value;
  }
}

void LoopVariables::guessFrom(std::span<const Value> nextValues) {
  std::vector<Trial> trials;
  for (const Variable &variable : variables_) {
    const Value &next = nextValues[variable.phi - firstPhi_];
    trials.push_back({variable.first, variable.unsolved, typed(variable, next, nextSlot).term,
                      partOf(variable, next).term, variable.bits == 0 ? 0 : twoTo(variable.bits)});
  }
  for (std::size_t i = 0; Variable &variable : variables_) {
    const Trial &trial = trials[i++];
    if (ir::isFloat(walk_.kernel[variable.phi].type) ||
        walk_.plan.loopVariables[siteOf(variable, firstSlot)].hasNoClosedForm)
      continue;
    variable.recurrence = Recurrence::guess(trial, trials, counter_);
    // A truth value is read without wrapping.
    if (variable.bits == 1 && variable.recurrence && variable.recurrence->wraps())
      variable.recurrence.reset();
  }
}

std::vector<Fact> LoopVariables::confirm(std::span<const Value> nextValues) {
  std::vector<Fact> facts;
  std::vector<std::pair<const Variable *, Term>> unsolved;
  Substitution afterIteration(counter_, counter_ + 1);
  for (const Variable &variable : variables_) {
    const Value &given = nextValues[variable.phi - firstPhi_];
    const Value next = typed(variable, given, nextSlot);
    if (!variable.recurrence) {
      confirmUnsolved(variable, next, facts);
      unsolved.emplace_back(&variable, next.term);
      afterIteration.bind(variable.unsolved, next.term);
    } else if (!variable.recurrence->follows(next.term, partOf(variable, given).term)) {
      walk_.plan.loopVariables[siteOf(variable, firstSlot)].hasNoClosedForm = true;
      walk_.plan.outdated = true;
    } else if (walk_.analysis.feedsDecision[variable.phi] && !variable.recurrence->shrinks()) {
      const Value value = currentValue(variable);
      // Products would make every question about the loop a hard one.
      const bool limitsLoop =
          !value.term->has(trait::nonlinear) || walk_.analysis.feedsLoopBound[variable.phi];
      if (limitsLoop)
        facts.push_back({inRange(value.term, value.range), counter_});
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
      !walk_.analysis.feedsDecision[variable.phi] || walk_.plan.hopeAt(site) == Plan::Hope::None)
    return;
  const bool stepsWhenTrue = next->operands[2] == variable.unsolved;
  if (!stepsWhenTrue && next->operands[1] != variable.unsolved)
    return;
  const Term stepped = next->operands[stepsWhenTrue ? 1 : 2];
  const Trial trial{variable.first, variable.unsolved, stepped, stepped,
                    variable.bits == 0 ? 0 : twoTo(variable.bits)};
  const Term steps = stepsWhenTrue ? next->operands[0] : !next->operands[0];
  const std::optional<Recurrence> form = Recurrence::guess(trial, std::span(&trial, 1), counter_);
  if (!form || (steps->has(trait::data) && steps->has(counter_->traits)))
    return;
  const Term candidate = implies(steps, equal(variable.unsolved, form->value()));
  walk_.model.hypotheses.push_back(
      {site,
       {variable.phi, walk_.at, indicator(afterIteration(candidate)), {0, 1}, Range::only(1)},
       Hypothesis::Topic::Invariant});
  facts.push_back({candidate, variable.unsolved});
}

std::vector<Fact> LoopVariables::keepFirstValues() const {
  std::vector<Fact> facts;
  for (const Variable &variable : variables_)
    if (!variable.recurrence)
      facts.push_back({equal(variable.unsolved, variable.first.term), variable.unsolved});
  return facts;
}

void LoopVariables::confirmUnsolved(const Variable &variable, const Value &next,
                                    std::vector<Fact> &facts) {
  // The variable is a function of certain ids and counters only if its next value is one too.
  Plan::LoopVariable &learnt = walk_.plan.loopVariables[siteOf(variable, firstSlot)];
  if (const Traits missing = next.term->traits & ~variable.unsolved->traits & trait::inputs) {
    learnt.inputs |= missing;
    walk_.plan.outdated = true;
  }
  if (variable.isObject)
    for (const ir::ObjectId target : walk_.targetsOf(next.term))
      if (!walk_.targetsOf(variable.unsolved).contains(target)) {
        learnt.targets.insert(target);
        walk_.plan.outdated = true;
      }
  if (!walk_.analysis.feedsDecision[variable.phi] || ir::isFloat(walk_.kernel[variable.phi].type))
    return;
  const Term previous = Substitution(counter_, counter_ - 1)(next.term);
  facts.push_back({formulaChoice(counter_ <= 0, equal(variable.unsolved, variable.first.term),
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
  const std::vector<Term> now = candidates(variable.unsolved, counter_);
  const std::vector<Term> after = candidates(next.term, counter_ + 1);
  for (std::size_t i = 0; i < now.size(); ++i) {
    Value claimed = Value::of(after[i]);
    walk_.hopeFor(claimed, {0, infinity},
                  siteOf(variable, static_cast<std::uint8_t>(invariantSlots + i)));
    if (claimed.range.lo >= 0)
      facts.push_back({now[i] >= 0, variable.unsolved});
  }
}

} // namespace lockstep::prove
