#include "prove/model/annotations.h"

#include "prove/model/entries.h"
#include "prove/model/operations.h"
#include "prove/terms/logic.h"

#include <format>

namespace lockstep::prove {
namespace {

Claim claimOf(const Walk &walk, ir::ValueId id) {
  return {id, walk.at, indicator(walk.operand(id, 0).term), {0, 1}, Range::only(1)};
}

/// What may be taken from a formula that holds here, or true if nothing may.
Term usable(Walk &walk, Term formula) {
  if (!formula->has(trait::twin))
    return formula;
  // It holds for each other thread that is here, and in a loop no formula says exactly which are.
  if (!walk.counters.empty())
    return walk.pool.truth(true);
  return implies(walk.space.twinIsAnotherThread() && walk.other(walk.at.guard),
                 Substitution(otherIsHere(walk.pool), walk.pool.constant(1))(formula));
}

void assume(Walk &walk, ir::ValueId id) {
  const Term formula = walk.operand(id, 0).term;
  walk.model.assumptionTraits |=
      formula->traits | walk.at.guard->traits | (walk.counters.empty() ? 0 : trait::groupIds);
  const Term known = usable(walk, formula);
  if (walk.at.guard.isTrue() && walk.counters.empty())
    walk.model.preconditions.push_back(known);
  else if (walk.kernel[id].op == ir::Op::Require)
    walk.model.guardedPreconditions.push_back(claimOf(walk, id));
  walk.learn(known, {});
}

/// A barrier invariant holds of every thread of the group, so also of those that the user names.
void instantiate(Walk &walk, ir::ValueId id, Term invariant) {
  const Term own = walk.space.localId[0];
  const bool mayHaveExited = walk.kernel.language == ir::Language::Cuda && !walk.counters.empty();
  if (own.isConstant() || mayHaveExited || walk.at.guard->has(trait::localIds) ||
      invariant->has(trait::twin))
    return;
  for (std::size_t i = 1; i < walk.kernel[id].operands.size(); ++i) {
    const Term named = walk.operand(id, i).term;
    walk.learn(
        implies(named >= 0 && named < walk.space.block[0], Substitution(own, named)(invariant)),
        {});
  }
}

void stateInvariant(Walk &walk, ir::ValueId id) {
  const Term invariant = walk.operand(id, 0).term;
  const Site site{id, 0};
  if (invariant->has(trait::pick) || walk.plan.hopeAt(site) == Plan::Hope::None) {
    if (static_cast<ir::InvariantKind>(walk.kernel[id].immediate) == ir::InvariantKind::Stated)
      walk.model.invariants.push_back(claimOf(walk, id));
    return;
  }
  walk.model.hypotheses.push_back({site, claimOf(walk, id), Hypothesis::Topic::Invariant});
  walk.learn(usable(walk, invariant), {});
  instantiate(walk, id, invariant);
}

/// A term is exact only under the guard of the place that made it. Within an annotation that may
/// be an arm which the other thread would not take.
Value inOtherThread(Walk &walk, ir::ValueId id) {
  const Value there = walk.operand(id, 0).restated(walk.other);
  std::vector<Term> pair = walk.variablesWith(trait::ids | trait::counters);
  for (const Term own : walk.variablesWith(trait::ids))
    pair.push_back(twinOf(own));
  const ir::Type type = walk.kernel[id].type;
  const Term anything =
      walk.pool.apply({std::format("other%{}", id),
                       Range::ofType(ir::bitsOf(type), type != ir::Type::I1), trait::data},
                      std::move(pair));
  const Term sameWay = walk.other(walk.at.guard);
  return chooseValue(beyond(sameWay, walk.at.guard), there, valueFromBits(walk, anything, type));
}

Value pickedAccess(Walk &walk, ir::ValueId id) {
  const ir::Instruction &instruction = walk.kernel[id];
  const Term object = walk.operand(id, 0).object;
  const bool wantsOffset = instruction.op == ir::Op::AccessedOffset;
  std::optional<Term> result;
  for (const ir::ObjectId target : walk.targetsOf(object)) {
    // The name changes with each access or barrier, so one annotation makes one choice.
    const std::string name =
        std::format("{}.{}.{}", target, instruction.immediate,
                    walk.model.accesses.size() + walk.model.synchronisations.size());
    const auto unknown = [&](const char *part, const Range &range) {
      return walk.functionOf({part + name, range, trait::pick}, trait::inputs & ~trait::open);
    };
    const Pick pick{target, instruction.immediate != 0, unknown("chosen%", {0, 1}),
                    unknown("offset%", Range::ofSigned(64))};
    if (!std::ranges::contains(walk.model.picks, pick.chosen, &Pick::chosen))
      walk.model.picks.push_back(pick);
    const Term part = wantsOffset ? pick.offset : pick.chosen;
    result = result ? choice(equal(object, target), part, *result) : part;
  }
  return Value::of(wantsOffset ? *result : *result > 0);
}

Term entriesOf(Walk &walk, ir::ValueId id) {
  const Term object = walk.operand(id, 0).object;
  const Term bytes = walk.operand(id, 1).term;
  if (!object.isConstant() || object->value >= Int{unknownObject} || !bytes.isConstant())
    return walk.arbitrary(id, {0, 1}) > 0;
  return entriesHave(walk.pool, walk.kernel,
                     {static_cast<ir::ObjectId>(object->value),
                      static_cast<std::uint8_t>(bytes->value),
                      static_cast<ir::EntryProperty>(walk.kernel[id].immediate)});
}

} // namespace

Term otherIsHere(TermPool &pool) {
  return pool.apply({"other is here", {0, 1}, trait::twin | trait::data});
}

bool executeAnnotation(Walk &walk, ir::ValueId id) {
  Value &value = walk.values[id];
  switch (walk.kernel[id].op) {
  case ir::Op::Assert: walk.model.assertions.push_back(claimOf(walk, id)); break;
  case ir::Op::Assume:
  case ir::Op::Require: assume(walk, id); break;
  case ir::Op::Invariant: stateInvariant(walk, id); break;
  case ir::Op::Other: value = inOtherThread(walk, id); break;
  case ir::Op::OtherEnabled: value = Value::of(otherIsHere(walk.pool) > 0); break;
  case ir::Op::Accessed:
  case ir::Op::AccessedOffset: value = pickedAccess(walk, id); break;
  case ir::Op::Entries: value = Value::of(entriesOf(walk, id)); break;
  case ir::Op::PointerOffset: value = Value::of(walk.operand(id, 0).term); break;
  case ir::Op::PointerBase: value = Value::of(walk.operand(id, 0).object); break;
  default: return false;
  }
  return true;
}

} // namespace lockstep::prove
