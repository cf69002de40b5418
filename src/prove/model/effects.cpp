#include "prove/model/effects.h"

#include "prove/model/loads.h"
#include "prove/model/operations.h"
#include "prove/terms/logic.h"

#include <format>
#include <ranges>

namespace lockstep::prove {
namespace {

using enum ir::Op;

class Effect {
public:
  Effect(Walk &state, ir::ValueId value)
      : walk(state), model(state.model), id(value), instruction(state.kernel[value]) {}

  void run() {
    switch (instruction.op) {
    case Load:
      walk.values[id] = loadedValue(walk, id);
      if (!instruction.ghost)
        access(given(0), scalar(instruction.type, Access::Mode::Read));
      break;
    case Store: store(); break;
    case Atomic:
      access(given(0), scalar(instruction.type, Access::Mode::Atomic));
      setArbitraryValue();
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
    case Assert:
      model.assertions.push_back({id, walk.at, indicator(given(0).term), {0, 1}, Range::only(1)});
      break;
    case Assume:
    case Require:
      if (walk.at.guard.isTrue() && walk.counters.empty())
        model.preconditions.push_back(given(0).term);
      walk.learn(given(0).term, {});
      break;
    case SetLength:
      model.lengths[static_cast<ir::ObjectId>(instruction.immediate)] =
          walk.view(given(0), 64, true, {id, 0}).term;
      break;
    case Unsupported:
      model.unsupported.push_back({id, walk.at});
      setArbitraryValue();
      break;
    default: walk.values[id] = evaluateOperation(walk, id);
    }
  }

private:
  static constexpr std::uint8_t subscriptSlot = 16;

  const Value &given(std::size_t index) const { return walk.operand(id, index); }
  ir::WarpOp warpOp() const { return static_cast<ir::WarpOp>(instruction.immediate); }
  Term count(std::uint8_t index) { return walk.view(given(index), 64, false, {id, index}).term; }

  void setArbitraryValue() {
    if (instruction.type != ir::Type::Void)
      walk.values[id] = valueFromBits(
          walk,
          walk.arbitrary(id, Range::ofType(ir::bitsOf(instruction.type),
                                           walk.analysis.usedAsSigned[id])),
          instruction.type);
  }

  void synchronise(std::vector<Term> values) {
    model.synchronisations.push_back({id, walk.at, std::move(values)});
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

  void store() {
    Access made = scalar(walk.kernel[instruction.operands[1]].type,
                         instruction.scope == ir::Scope::None ? Access::Mode::Write
                                                              : Access::Mode::Atomic);
    made.value = bitsOfValue(walk, given(1));
    made.previous = justRead(given(0), made.bytes);
    access(given(0), made);
  }

  /// What this thread read from the cell, with nothing since that could change it but a race.
  Term justRead(const Value &pointer, Int bytes) {
    for (const Access &earlier : model.accesses | std::views::reverse) {
      const bool synchronised =
          !model.synchronisations.empty() && model.synchronisations.back().site > earlier.site;
      if (earlier.at.block != walk.at.block || earlier.mode != Access::Mode::Read || synchronised)
        break;
      if (walk.kernel[earlier.site].op == Load && earlier.bytes == bytes &&
          earlier.scope == ir::Scope::None && earlier.offset == pointer.term &&
          pointer.object.is(earlier.object))
        return bitsOfValue(walk, walk.values[earlier.site]);
    }
    return {};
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
    Access made{
        .site = id, .at = walk.at, .bytes = bytes, .mode = mode, .async = instruction.op == AsyncCopy};
    made.at.guard = made.at.guard && element < elements;
    if (instruction.op == Set)
      made.value = given(1).term;
    access(pointer, made);
  }

  void copyAsynchronously() {
    const Term elements = count(2);
    accessElements(0, Access::Mode::Write, elements, instruction.immediate, count(3));
    accessElements(1, Access::Mode::Read, elements, instruction.immediate, count(4));
    // Only the identity of an event matters, so each call gets a range of numbers to itself.
    const Int first = (Int{id} + 1) * twoTo(36);
    const Term fresh = walk.functionOf({std::format("event%{}", id), {first, first + twoTo(36) - 1}},
                                       trait::counters);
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
