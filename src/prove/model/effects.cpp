#include "prove/model/effects.h"

#include "ir/coordinates.h"
#include "prove/model/annotations.h"
#include "prove/model/barriers.h"
#include "prove/model/lanes.h"
#include "prove/model/operations.h"
#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"

#include <format>
#include <utility>

namespace lockstep::prove {
namespace {

using enum ir::Op;

class Effect {
public:
  Effect(Walk &state, ir::ValueId value)
      : walk_(state), model_(state.model), id_(value), instruction_(state.kernel[value]) {}

  void run() {
    switch (instruction_.op) {
    case Load: load(); break;
    case Store: store(); break;
    case Atomic: update(); break;
    case Copy:
      accessElements(0, Access::Mode::Write, count(2), 1, walk_.pool.constant(1));
      accessElements(1, Access::Mode::Read, count(2), 1, walk_.pool.constant(1));
      break;
    case Set: accessElements(0, Access::Mode::Write, count(2), 1, walk_.pool.constant(1)); break;
    case Fence: model_.fences.push_back({id_, walk_.at}); break;
    case ThreadCopy: copyForThread(); break;
    case AwaitCopies: walk_.landed = signedOperand(0).term; break;
    case AsyncCopy: copyAsynchronously(); break;
    case AsyncWait: synchronise(walk_, id_, {given(0).term}); break;
    case CheckIndex: {
      const Value index = signedOperand(0);
      model_.subscripts.push_back(
          {id_, walk_.at, index.term, index.range, {0, Int{instruction_.immediate} - 1}});
      // A standing assumption keeps the access inside the image, so it meets no other row.
      if (ir::checksCoordinate(instruction_) && instruction_.pure)
        walk_.learn(index.term < twoTo(ir::imageCoordinateBits), {});
      break;
    }
    case SetLength:
      model_.lengths[static_cast<ir::ObjectId>(instruction_.immediate)] =
          walk_.view(given(0), 64, true, {id_, 0}).term;
      break;
    case PhaseBarrier:
      access(given(0),
             scalar(ir::Type::I64, instruction_.immediate == std::to_underlying(ir::PhaseOp::Init)
                                       ? Access::Mode::Write
                                       : Access::Mode::Atomic));
      walk_.memory.store(id_, given(0), ir::bytesOf(ir::Type::I64), {});
      [[fallthrough]];
    case NamedBarrier:
      if (executeSynchronisation(walk_, id_))
        break;
      [[fallthrough]];
    case Unsupported:
      model_.unsupported.push_back({id_, walk_.at});
      setArbitraryValue();
      break;
    default:
      if (!executeSynchronisation(walk_, id_) && !executeAnnotation(walk_, id_))
        walk_.values[id_] = afterUnrolledButterfly(walk_, id_, evaluateOperation(walk_, id_));
    }
  }

private:
  static constexpr std::uint8_t ticketSlot = 2;
  static constexpr std::uint8_t stepSlot = 4;
  static constexpr std::uint8_t signedSlot = 16;

  const Value &given(std::size_t index) const { return walk_.operand(id_, index); }

  Term count(std::uint8_t index) { return walk_.view(given(index), 64, false, {id_, index}).term; }

  Value signedOperand(std::size_t index) {
    return walk_.view(given(index), 64, true, {instruction_.operands[index], signedSlot});
  }

  void setArbitraryValue() {
    if (instruction_.type != ir::Type::Void)
      walk_.values[id_] =
          valueFromBits(walk_,
                        walk_.arbitrary(id_, Range::ofType(ir::bitsOf(instruction_.type),
                                                           walk_.analysis.usedAsSigned[id_])),
                        instruction_.type);
  }

  Access scalar(ir::Type type, Access::Mode mode) const {
    return {.site = id_,
            .at = walk_.at,
            .bytes = ir::bytesOf(type),
            .mode = mode,
            .scope = instruction_.op == PhaseBarrier && mode == Access::Mode::Atomic
                         ? ir::Scope::Group
                         : instruction_.scope,
            .anyLane = instruction_.anyLane};
  }

  /// Records the access once for each object that the pointer may point into.
  void access(const Value &pointer, Access made) {
    const Term guard = made.at.guard;
    made.offset = decidedBy(pointer.term, guard);
    made.landed = landedHere(walk_);
    for (const ir::ObjectId target : walk_.targetsOf(pointer.object)) {
      made.object = target;
      made.at.guard = guard && equal(pointer.object, target);
      if (!made.at.guard.isFalse())
        model_.accesses.push_back(made);
    }
  }

  void load() {
    walk_.values[id_] = walk_.memory.load(id_);
    Access made = scalar(instruction_.type, Access::Mode::Read);
    made.value = bitsOfValue(walk_, walk_.values[id_]);
    if (!instruction_.ghost) {
      if (instruction_.scope != ir::Scope::None)
        made.found = made.value;
      access(given(0), made);
      walk_.memory.passAtomic(id_);
    } else if (walk_.analysis.feedsAssertion[id_]) {
      // The thread that the assertion speaks of need not be either of the two that race.
      Substitution third;
      for (const Term id : walk_.variablesWith(trait::ids))
        third.bind(twinOf(id), twinOf(twinOf(twinOf(id))));
      made.value = {};
      made.offset = third(given(0).term);
      made.at.guard = third(made.at.guard);
      for (const ir::ObjectId target : walk_.targetsOf(given(0).object)) {
        made.object = target;
        model_.probes.push_back(made);
      }
    }
  }

  void store() {
    Access made =
        scalar(walk_.kernel[instruction_.operands[1]].type,
               instruction_.scope == ir::Scope::None ? Access::Mode::Write : Access::Mode::Atomic);
    made.value = bitsOfValue(walk_, given(1));
    if (!instruction_.ghost)
      access(given(0), made);
    walk_.memory.store(id_, given(0), made.bytes,
                       made.mode == Access::Mode::Write ? given(1) : Value{});
    walk_.memory.passAtomic(id_);
  }

  void update() {
    setArbitraryValue();
    Access made = scalar(instruction_.type, Access::Mode::Atomic);
    made.found = bitsOfValue(walk_, walk_.values[id_]);
    access(given(0), made);
    takeTicket();
    walk_.memory.store(id_, given(0), made.bytes, {});
    walk_.memory.passAtomic(id_);
  }

  /// Records an atomic addition or subtraction as a ticket, on the hypothesis that it uses up no
  /// more than its share of the counter's type.
  void takeTicket() {
    const auto op = static_cast<ir::AtomicOp>(instruction_.immediate);
    const Value &pointer = given(0);
    if ((op != ir::AtomicOp::Add && op != ir::AtomicOp::Sub) || !pointer.object.isConstant() ||
        pointer.object->value >= Int{unknownObject} || walk_.counters.size() > 1)
      return;
    const auto object = static_cast<ir::ObjectId>(pointer.object->value);
    if (walk_.analysis.feedsAddress[id_])
      walk_.plan.outdated |= walk_.plan.dispensers.insert(object).second;
    const Site site{id_, ticketSlot};
    if (!walk_.plan.dispensers.contains(object) || walk_.plan.hopeAt(site) != Plan::Hope::InRange)
      return;
    const unsigned bits = ir::bitsOf(instruction_.type);
    Value amount = walk_.view(given(1), bits, true, {id_, 1});
    const bool isArgument = isOfLaunch(amount.term) && !amount.term.isConstant();
    if (isArgument)
      walk_.hopeFor(amount, {0, infinity}, {id_, stepSlot});
    const bool negative = amount.range.hi < 0;
    if (amount.range.lo < 0 && !negative)
      return;

    const Term step = negative ? -amount.term : amount.term;
    const Term longestStep =
        isArgument ? step : walk_.pool.constant(negative ? -amount.range.lo : amount.range.hi);
    Term total = longestStep;
    for (unsigned d = 0; d < 3; ++d) {
      total = total * walk_.space.block[d];
      if (walk_.kernel.objects[object].space != ir::Space::Local)
        total = total * walk_.space.grid[d];
    }
    for (const Term counter : walk_.counters)
      total = total * (counter + 1);
    const Range share{-infinity, twoTo(bits) / static_cast<Int>(walk_.analysis.atomics)};
    model_.hypotheses.push_back(
        {site,
         {id_, walk_.at, total, total->range, share},
         bits >= 32 ? Hypothesis::Topic::WideIndex : Hypothesis::Topic::Range});
    model_.tickets.push_back({id_, walk_.at, object, pointer.term, walk_.values[id_].term, step,
                              negative != (op == ir::AtomicOp::Sub)});
    limitTicket(model_.tickets.back(), longestStep);
  }

  /// Each other thread of the group has taken at most one step from where the barrier left a local
  /// counter.
  void limitTicket(const Ticket &ticket, Term longestStep) {
    if (walk_.kernel.objects[ticket.object].space != ir::Space::Local ||
        walk_.plan.hopeAt({id_, loneTicketSlot}) == Plan::Hope::None)
      return;
    const Term start = walk_.memory.leftByBarrier(id_, ticket.object, ticket.offset);
    if (!start.exists())
      return;
    const Term moved = remainder((ticket.value - start) * (ticket.countsDown ? -1 : 1),
                                 twoTo(ir::bitsOf(instruction_.type)));
    walk_.learn(moved <= (walk_.space.groupSize() - 1) * longestStep, ticket.value);
  }

  /// An access to a run of elements is one to an arbitrary element of the run.
  void accessElements(std::size_t operand, Access::Mode mode, Term elements, Int bytes,
                      Term stride) {
    const Term element = walk_.pool.apply({std::format("element%{}", id_),
                                           {0, twoTo(64)},
                                           trait::counter(trait::maxLoopDepth - 1),
                                           Symbol::Role::Counter});
    model_.counters.push_back(element);
    Value pointer = given(operand);
    pointer.term = pointer.term + element * stride * bytes;
    Access made{.site = id_,
                .at = walk_.at,
                .bytes = bytes,
                .mode = mode,
                .async = instruction_.op == AsyncCopy};
    made.at.guard = made.at.guard && element < elements;
    if (instruction_.op == Set)
      made.value = given(1).term;
    if (!instruction_.ghost)
      access(pointer, made);
    if (mode == Access::Mode::Write)
      walk_.memory.store(id_, pointer, 0, {});
    if (mode == Access::Mode::Write && made.async)
      distrust(pointer);
  }

  void distrust(const Value &pointer) {
    for (const ir::ObjectId target : walk_.targetsOf(pointer.object))
      walk_.plan.outdated |= walk_.plan.distrusted.insert(target).second;
  }

  void copyForThread() {
    Access made{.site = id_,
                .at = walk_.at,
                .bytes = instruction_.immediate,
                .mode = Access::Mode::Write,
                .batch = signedOperand(3).term};
    access(given(0), made);
    walk_.memory.store(id_, given(0), made.bytes, {});
    distrust(given(0));
    const Term read = walk_.view(given(2), 32, false, {id_, 2}).term;
    made.mode = Access::Mode::Read;
    made.at.guard = made.at.guard && read > 0;
    made.bytes = std::clamp<Int>(read->range.hi, 1, made.bytes);
    access(given(1), made);
  }

  void copyAsynchronously() {
    const Term elements = count(2);
    accessElements(0, Access::Mode::Write, elements, instruction_.immediate, count(3));
    accessElements(1, Access::Mode::Read, elements, instruction_.immediate, count(4));
    // Only the identity of an event matters, so each call gets a range of numbers to itself.
    const Int first = (Int{id_} + 1) * twoTo(36);
    const Term fresh = walk_.functionOf(
        {std::format("event%{}", id_), {first, first + twoTo(36) - 1}}, trait::counters);
    const Term event = choice(zero(given(5).term), fresh, given(5).term);
    walk_.values[id_] = Value::of(event);
    synchronise(walk_, id_,
                {event, given(0).object, given(0).term, given(1).object, given(1).term, elements,
                 given(3).term, given(4).term});
  }

  Walk &walk_;
  AccessModel &model_;
  ir::ValueId id_;
  const ir::Instruction &instruction_;
};

} // namespace

void execute(Walk &walk, ir::ValueId id) { Effect(walk, id).run(); }

} // namespace lockstep::prove
