#include "prove/model/effects.h"

#include "prove/model/annotations.h"
#include "prove/model/operations.h"
#include "prove/terms/logic.h"

#include <format>

namespace lockstep::prove {
namespace {

using enum ir::Op;

class Effect {
public:
  Effect(Walk &state, ir::ValueId value)
      : walk(state), model(state.model), id(value), instruction(state.kernel[value]) {}

  void run() {
    switch (instruction.op) {
    case Load: load(); break;
    case Store: store(); break;
    case Atomic:
      access(given(0), scalar(instruction.type, Access::Mode::Atomic));
      walk.memory.store(id, given(0), ir::bytesOf(instruction.type), {});
      setArbitraryValue();
      takeTicket();
      break;
    case Copy:
      accessElements(0, Access::Mode::Write, count(2), 1, walk.pool.constant(1));
      accessElements(1, Access::Mode::Read, count(2), 1, walk.pool.constant(1));
      break;
    case Set: accessElements(0, Access::Mode::Write, count(2), 1, walk.pool.constant(1)); break;
    case Fence: break;
    case Barrier: synchronise({}); break;
    case BarrierCount:
      synchronise({});
      walk.values[id] = Value::of(walk.functionOf({std::format("count%{}", id), {0, twoTo(31) - 1}},
                                                  trait::groupIds | trait::counters | trait::data));
      break;
    case Warp:
      if (!instruction.unsynchronised && warpOp() != ir::WarpOp::ActiveMask)
        synchronise({walk.view(given(0), ir::warpWidth, false, {id, 0}).term});
      setArbitraryValue();
      break;
    case AsyncCopy: copyAsynchronously(); break;
    case AsyncWait: synchronise({given(0).term}); break;
    case CheckIndex: {
      const Value index = walk.view(given(0), 64, true, {instruction.operands[0], subscriptSlot});
      model.subscripts.push_back(
          {id, walk.at, index.term, index.range, {0, Int{instruction.immediate} - 1}});
      break;
    }
    case SetLength:
      model.lengths[static_cast<ir::ObjectId>(instruction.immediate)] =
          walk.view(given(0), 64, true, {id, 0}).term;
      break;
    case Unsupported:
      model.unsupported.push_back({id, walk.at});
      setArbitraryValue();
      break;
    default:
      if (!executeAnnotation(walk, id))
        walk.values[id] = evaluateOperation(walk, id);
    }
  }

private:
  static constexpr std::uint8_t ticketSlot = 2;
  static constexpr std::uint8_t subscriptSlot = 16;

  const Value &given(std::size_t index) const { return walk.operand(id, index); }
  ir::WarpOp warpOp() const { return static_cast<ir::WarpOp>(instruction.immediate); }
  Term count(std::uint8_t index) { return walk.view(given(index), 64, false, {id, index}).term; }

  void setArbitraryValue() {
    if (instruction.type != ir::Type::Void)
      walk.values[id] =
          valueFromBits(walk,
                        walk.arbitrary(id, Range::ofType(ir::bitsOf(instruction.type),
                                                         walk.analysis.usedAsSigned[id])),
                        instruction.type);
  }

  void synchronise(std::vector<Term> values) {
    model.synchronisations.push_back({id, walk.at, std::move(values)});
    walk.memory.passBarrier(id);
  }

  Access scalar(ir::Type type, Access::Mode mode) const {
    return {.site = id,
            .at = walk.at,
            .bytes = ir::bytesOf(type),
            .mode = mode,
            .scope = instruction.scope};
  }

  /// Records the access once for each object that the pointer may point into.
  void access(const Value &pointer, Access made) {
    const Term guard = made.at.guard;
    made.offset = pointer.term;
    for (const ir::ObjectId target : walk.targetsOf(pointer.object)) {
      made.object = target;
      made.at.guard = guard && equal(pointer.object, target);
      if (!made.at.guard.isFalse())
        model.accesses.push_back(made);
    }
  }

  void load() {
    walk.values[id] = walk.memory.load(id);
    Access made = scalar(instruction.type, Access::Mode::Read);
    made.value = bitsOfValue(walk, walk.values[id]);
    if (!instruction.ghost)
      access(given(0), made);
  }

  void store() {
    Access made =
        scalar(walk.kernel[instruction.operands[1]].type,
               instruction.scope == ir::Scope::None ? Access::Mode::Write : Access::Mode::Atomic);
    made.value = bitsOfValue(walk, given(1));
    if (!instruction.ghost)
      access(given(0), made);
    walk.memory.store(id, given(0), made.bytes,
                      made.mode == Access::Mode::Write ? given(1) : Value{});
  }

  /// Records an atomic addition or subtraction as a ticket, on the hypothesis that it uses up no
  /// more than its share of the counter's type.
  void takeTicket() {
    const auto op = static_cast<ir::AtomicOp>(instruction.immediate);
    const Value &pointer = given(0);
    if ((op != ir::AtomicOp::Add && op != ir::AtomicOp::Sub) || !pointer.object.isConstant() ||
        pointer.object->value >= unknownObject || walk.counters.size() > 1)
      return;
    const auto object = static_cast<ir::ObjectId>(pointer.object->value);
    if (walk.analysis.feedsAddress[id])
      walk.plan.outdated |= walk.plan.dispensers.insert(object).second;
    const Site site{id, ticketSlot};
    if (!walk.plan.dispensers.contains(object) || walk.plan.hopeAt(site) != Plan::Hope::InRange)
      return;
    const unsigned bits = ir::bitsOf(instruction.type);
    const Value amount = walk.view(given(1), bits, true, {id, 1});
    const bool negative = amount.range.hi < 0;
    if (amount.range.lo < 0 && !negative)
      return;

    Term total = walk.pool.constant(negative ? -amount.range.lo : amount.range.hi);
    for (unsigned d = 0; d < 3; ++d) {
      total = total * walk.space.block[d];
      if (walk.kernel.objects[object].space != ir::Space::Local)
        total = total * walk.space.grid[d];
    }
    for (const Term counter : walk.counters)
      total = total * (counter + 1);
    const Range share{-infinity, twoTo(bits) / static_cast<Int>(walk.analysis.atomics)};
    model.hypotheses.push_back(
        {site,
         {id, walk.at, total, total->range, share},
         bits >= 32 ? Hypothesis::Topic::WideWrap : Hypothesis::Topic::Range});
    model.tickets.push_back({id, walk.at, object, pointer.term, walk.values[id].term,
                             negative ? -amount.term : amount.term,
                             negative != (op == ir::AtomicOp::Sub)});
  }

  /// An access to a run of elements is one to an arbitrary element of the run.
  void accessElements(std::size_t operand, Access::Mode mode, Term elements, Int bytes,
                      Term stride) {
    const Term element = walk.pool.apply({std::format("element%{}", id),
                                          {0, twoTo(64)},
                                          trait::counter(trait::maxLoopDepth - 1),
                                          Symbol::Role::Counter});
    model.counters.push_back(element);
    Value pointer = given(operand);
    pointer.term = pointer.term + element * stride * bytes;
    Access made{.site = id,
                .at = walk.at,
                .bytes = bytes,
                .mode = mode,
                .async = instruction.op == AsyncCopy};
    made.at.guard = made.at.guard && element < elements;
    if (instruction.op == Set)
      made.value = given(1).term;
    if (!instruction.ghost)
      access(pointer, made);
    if (mode == Access::Mode::Write)
      walk.memory.store(id, pointer, 0, {});
    if (mode == Access::Mode::Write && made.async)
      for (const ir::ObjectId target : walk.targetsOf(pointer.object))
        walk.plan.outdated |= walk.plan.distrusted.insert(target).second;
  }

  void copyAsynchronously() {
    const Term elements = count(2);
    accessElements(0, Access::Mode::Write, elements, instruction.immediate, count(3));
    accessElements(1, Access::Mode::Read, elements, instruction.immediate, count(4));
    // Only the identity of an event matters, so each call gets a range of numbers to itself.
    const Int first = (Int{id} + 1) * twoTo(36);
    const Term fresh = walk.functionOf(
        {std::format("event%{}", id), {first, first + twoTo(36) - 1}}, trait::counters);
    const Term event = choice(zero(given(5).term), fresh, given(5).term);
    walk.values[id] = Value::of(event);
    synchronise({event, given(0).object, given(0).term, given(1).object, given(1).term, elements,
                 given(3).term, given(4).term});
  }

  Walk &walk;
  AccessModel &model;
  ir::ValueId id;
  const ir::Instruction &instruction;
};

} // namespace

void execute(Walk &walk, ir::ValueId id) { Effect(walk, id).run(); }

} // namespace lockstep::prove
