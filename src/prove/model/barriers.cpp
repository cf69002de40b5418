#include "prove/model/barriers.h"

#include "frontend/builtins/notes.h"
#include "prove/model/lanes.h"
#include "prove/model/operations.h"
#include "prove/terms/logic.h"

#include <functional>
#include <ranges>

namespace lockstep::prove {
namespace {

using enum ir::Op;

constexpr Int namedBarriers = 16;
constexpr ir::Spaces allMemory{true, true, true};

/// The latest of the events that fit and that the thread has surely passed, in these iterations.
const Event *latestPassed(const Walk &walk, std::span<const Event> events,
                          const std::function<bool(const Event &)> &fits) {
  for (const Event &event : events | std::views::reverse) {
    const ir::LoopId loop = walk.kernel.blocks[event.at.block].loop;
    if (fits(event) && beyond(event.at.guard, walk.at.guard).isTrue() &&
        (loop == ir::none || walk.at.block < walk.kernel.loops[loop].end))
      return &event;
  }
  return nullptr;
}

class Synchronisation {
public:
  Synchronisation(Walk &state, ir::ValueId value)
      : walk_(state), id_(value), instruction_(state.kernel[value]),
        event_{.site = value,
               .at = state.at,
               .landed = landedHere(state),
               .excusesExited = state.kernel.language == ir::Language::Cuda} {}

  void record(std::vector<Term> values = {}) {
    event_.values = std::move(values);
    walk_.memory.passBarrier(event_);
    walk_.model.synchronisations.push_back(std::move(event_));
  }

  bool run() {
    switch (instruction_.op) {
    case Barrier: barrier(); return true;
    case BarrierCount:
      event_.orders = instruction_.spaces;
      record();
      break;
    case SubGroupBarrier:
      forTeam(walk_.space.warpSize);
      event_.orders = instruction_.spaces;
      record();
      return true;
    case GridBarrier:
      event_.reach = ir::Scope::Device;
      event_.orders = allMemory;
      event_.excusesExited = false;
      record();
      return true;
    case NamedBarrier: return namedBarrier();
    case PhaseBarrier: return phaseBarrier();
    case Warp: warp(); break;
    case Collective: collective(); break;
    default: return false;
    }
    if (instruction_.type != ir::Type::Void)
      walk_.values[id_] = valueAcrossLanes(walk_, id_);
    return true;
  }

private:
  void forTeam(Term width) {
    event_.reach = ir::Scope::Warp;
    event_.team = width;
  }

  void barrier() {
    std::vector<Term> flags;
    flags.reserve(instruction_.operands.size());
    for (std::size_t i = 0; i < instruction_.operands.size(); ++i)
      flags.push_back(bitsOfValue(walk_, walk_.operand(id_, i)));
    event_.orders = instruction_.spaces;
    record(std::move(flags));
  }

  /// Whether threads come to an instruction exactly when they came to an earlier one.
  bool isReachedWith(ir::ValueId later, ir::ValueId earlier) const {
    ir::BlockId block = walk_.kernel.blockOf(later);
    while (block != ir::none && block != walk_.kernel.blockOf(earlier))
      block = walk_.analysis.reachedWith[block];
    return block != ir::none;
  }

  /// The lanes that an active mask names run its block together, so they all come here with it.
  bool masksActiveLanes() const {
    const ir::ValueId source = instruction_.operands[0];
    const ir::Instruction &mask = walk_.kernel[source];
    if (mask.op != Warp || static_cast<ir::WarpOp>(mask.immediate) != ir::WarpOp::ActiveMask)
      return false;
    return isReachedWith(id_, source);
  }

  void warp() {
    const auto op = static_cast<ir::WarpOp>(instruction_.immediate);
    if (instruction_.unsynchronised || op == ir::WarpOp::ActiveMask)
      return;
    forTeam(walk_.space.warpSize);
    event_.isConverged = masksActiveLanes();
    event_.excusesExited &= !frontend::needsEveryLane(instruction_);
    if (op == ir::WarpOp::Sync)
      event_.orders = allMemory;
    record({walk_.unsignedOperand(id_, 0)});
  }

  void collective() {
    const ir::Collective::Kind kind = ir::Collective::unpack(instruction_.immediate).kind;
    if (instruction_.unsynchronised || kind == ir::Collective::Kind::Shuffle)
      return;
    if (instruction_.scope == ir::Scope::Warp)
      forTeam(walk_.space.warpSize);
    record(kind == ir::Collective::Kind::Broadcast ? std::vector{walk_.unsignedOperand(id_, 1)}
                                                   : std::vector<Term>{});
  }

  /// A barrier for n threads is taken to be for the run of n that the caller is in. The divergence
  /// check makes sure that no other run uses its id.
  bool namedBarrier() {
    const Term threads = walk_.unsignedOperand(id_, 1);
    const bool wholeGroup = threads == walk_.space.groupSize();
    const Value id = walk_.view(walk_.operand(id_, 0), 32, false, {id_, 0});
    if (instruction_.immediate == 0 || !remainder(threads, ir::warpWidth).is(0) ||
        !(wholeGroup || (threads.isConstant() && !threads.is(0))) || id.range.hi >= namedBarriers)
      return false;
    if (!wholeGroup)
      forTeam(threads);
    event_.orders = allMemory;
    event_.excusesExited = false;
    record({id.term});
    return true;
  }

  /// A barrier in memory is one for the group if it counts every thread, and each arrives once and
  /// then waits for that phase.
  bool phaseBarrier() {
    switch (static_cast<ir::PhaseOp>(instruction_.immediate)) {
    case ir::PhaseOp::Init: return walk_.unsignedOperand(id_, 1) == walk_.space.groupSize();
    case ir::PhaseOp::Arrive:
      walk_.values[id_] = Value::of(walk_.arbitrary(id_, Range::ofUnsigned(64)));
      return walk_.unsignedOperand(id_, 1).is(1) && isWaitedForNext(id_);
    case ir::PhaseOp::Track:
      event_.values = {walk_.operand(id_, 0).object, walk_.operand(id_, 0).term};
      event_.landed = walk_.view(walk_.operand(id_, 1), 64, true, {id_, 1}).term;
      walk_.model.trackings.push_back(event_);
      return true;
    case ir::PhaseOp::Wait: return waitForPhase();
    default: return false;
    }
  }

  bool isPhaseOp(ir::ValueId site, ir::PhaseOp op) const {
    return walk_.kernel[site].op == PhaseBarrier &&
           static_cast<ir::PhaseOp>(walk_.kernel[site].immediate) == op;
  }

  /// Whether the next use of any such barrier after an arrival is the wait for its phase.
  bool isWaitedForNext(ir::ValueId arrival) const {
    const std::span later = std::span(walk_.kernel.instructions).subspan(arrival + 1);
    const auto next = std::ranges::find(later, PhaseBarrier, &ir::Instruction::op);
    const auto site = static_cast<ir::ValueId>(arrival + 1 + (next - later.begin()));
    if (next == later.end() || !isPhaseOp(site, ir::PhaseOp::Wait) || next->operands[1] != arrival)
      return false;
    return isReachedWith(site, arrival);
  }

  bool waitForPhase() {
    const ir::ValueId arrival = instruction_.operands[1];
    if (!isPhaseOp(arrival, ir::PhaseOp::Arrive))
      return false;
    const Value &here = walk_.operand(id_, 0);
    const Value &there = walk_.operand(arrival, 0);
    const auto &events = walk_.model.synchronisations;
    if (here.term != there.term || here.object != there.object ||
        (!events.empty() && events.back().site > arrival) || !here.object.isConstant())
      return false;
    // Others may pass the barrier as soon as this thread has arrived.
    for (Access &access : walk_.model.accesses | std::views::reverse) {
      if (access.site <= arrival)
        break;
      access.alsoAfter = id_;
    }
    event_.orders = allMemory;
    event_.excusesExited = false;
    // What the thread waited for since it arrived is not known to the others.
    const Event *tracking = latestPassed(walk_, walk_.model.trackings, [&](const Event &earlier) {
      return earlier.values == std::vector{here.object, here.term};
    });
    event_.landed = tracking != nullptr ? tracking->landed : Term{};

    record({here.term});
    return true;
  }

  Walk &walk_;
  ir::ValueId id_;
  const ir::Instruction &instruction_;
  Event event_;
};

} // namespace

Term landedHere(const Walk &walk) {
  if (walk.model.trackings.empty())
    return walk.landed;
  const Event *wait = latestPassed(walk, walk.model.synchronisations, [&](const Event &event) {
    return walk.kernel[event.site].op == PhaseBarrier && event.landed.exists();
  });
  return wait != nullptr ? wait->landed : walk.landed;
}

void synchronise(Walk &walk, ir::ValueId id, std::vector<Term> values) {
  Synchronisation(walk, id).record(std::move(values));
}

bool executeSynchronisation(Walk &walk, ir::ValueId id) { return Synchronisation(walk, id).run(); }

} // namespace lockstep::prove
