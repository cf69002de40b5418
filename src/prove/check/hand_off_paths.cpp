#include "prove/check/hand_off_paths.h"

#include "frontend/builtins/notes.h"

#include "prove/terms/logic.h"
#include "simulate/flow.h"

#include <algorithm>
#include <ranges>

namespace lockstep::prove {
namespace {

bool isZero(const ir::Instruction &value) {
  return value.op == ir::Op::Constant && value.immediate == 0;
}

/// Sufficient for an atomic read to have the order that it states.
Term keepsOrder(Problem &problem, const Access &atomic) {
  const ir::Instruction &instruction = problem.kernel[atomic.site];
  if (!frontend::failsRelaxed(instruction))
    return problem.model.always;
  const ir::Instruction &expected = problem.kernel[instruction.operands[2]];
  return expected.op == ir::Op::Constant
             ? zero(atomic.found - problem.pool.constant(expected.immediate))
             : problem.pool.truth(false);
}

/// Whether a loop is left only from its header, and that does nothing but compute the condition.
bool onlyTestsInLastIteration(const ir::Kernel &kernel, const ir::Loop &loop) {
  const ir::Block &header = kernel.blocks[loop.header];
  for (ir::ValueId id = header.begin; id < header.end; ++id)
    if (!ir::onlyGivesValue(kernel[id].op))
      return false;
  for (ir::BlockId block = loop.header + 1; block < loop.end; ++block)
    if (const auto &next = kernel.blocks[block].successors;
        next.empty() || std::ranges::max(next) >= loop.end)
      return false;
  return true;
}

} // namespace

HandOffPaths::HandOffPaths(Problem &asked, ir::ObjectId data, ir::Scope reach, Crossing crossing)
    : problem(asked), memory_(fenceOf(asked.kernel.objects[data])), reach_(reach),
      crossing_(crossing) {
  for (const Term id : problem.space.localId)
    if (!id.isConstant())
      leader_.bind(id, problem.pool.constant(0));
}

Term HandOffPaths::by(Agent agent, Term term) {
  return agent == Agent::Self ? term : leader_(term);
}

Term HandOffPaths::latest(Term term, const Point &from, const Point &to) const {
  const std::vector<ir::LoopId> shared = loopsAround(problem.kernel, to.block);
  for (const ir::LoopId id : loopsAround(problem.kernel, from.block) | std::views::reverse) {
    if (std::ranges::contains(shared, id))
      continue;
    const LoopModel &loop = problem.model.loops[id];
    const bool endsEarly = onlyTestsInLastIteration(problem.kernel, problem.kernel.loops[id]);
    term = Substitution(loop.counter, endsEarly ? loop.last - 1 : loop.last)(term);
    if (endsEarly && term->isFormula())
      term = term && loop.last >= 1;
  }
  return term;
}

Term HandOffPaths::latest(Agent agent, Term term, const Point &from, const Point &to) {
  // The barrier with the leader is in no loop, and neither is the entry.
  return by(agent, latest(term, from, agent == Agent::Self ? to : Point{}));
}

bool HandOffPaths::isInLoop(const Point &at) const {
  return problem.kernel.blocks[at.block].loop != ir::none;
}

bool HandOffPaths::reaches(const Access &atomic) const {
  const ir::Object &object = problem.kernel.objects[atomic.object];
  const bool crosses =
      problem.kernel.language == ir::Language::OpenCL && fenceOf(object) != memory_;
  return atomic.scope >= reach_ && crosses == (crossing_ != Crossing::None) &&
         (!isBetweenGroups() || object.space == ir::Space::Global);
}

bool HandOffPaths::has(ir::ValueId site, ir::Order half) const {
  const ir::Instruction &instruction = problem.kernel[site];
  if ((instruction.order != half && instruction.order != ir::Order::AcquireRelease) ||
      instruction.scope < reach_)
    return false;
  const bool isFence = instruction.op == ir::Op::Fence;
  if (crossing_ == Crossing::None)
    return !isFence || instruction.spaces.*memory_;
  // An atomic names both spaces if it is sequentially consistent.
  return isFence == (crossing_ == Crossing::ByFences) && instruction.spaces.local &&
         instruction.spaces.global;
}

bool HandOffPaths::releases(ir::ValueId site) const { return has(site, ir::Order::Release); }

/// As in the simulator, drawing a ticket acquires on an object where no atomic has an order.
bool HandOffPaths::acquires(const Access &atomic) const {
  const auto statesOrder = [&](const Access &other) {
    return other.object == atomic.object && other.scope != ir::Scope::None &&
           problem.kernel[other.site].order != ir::Order::Relaxed;
  };
  return has(atomic.site, ir::Order::Acquire) ||
         (crossing_ == Crossing::None &&
          simulate::drawsTicket(problem.kernel, problem.kernel[atomic.site]) &&
          std::ranges::none_of(problem.model.accesses, statesOrder));
}

std::vector<const Event *> HandOffPaths::barriers(ir::ValueId after, ir::ValueId before,
                                                  Fenced memory) const {
  std::vector<const Event *> found;
  for (const Event &event : problem.model.synchronisations) {
    const ir::Op op = problem.kernel[event.site].op;
    if ((op == ir::Op::Barrier || op == ir::Op::BarrierCount) && event.orders.*memory &&
        after < event.site && event.site < before && !isInLoop(event.at))
      found.push_back(&event);
  }
  return found;
}

Term HandOffPaths::meets(ir::ValueId after, ir::ValueId before, Fenced memory) {
  std::vector<Term> ways;
  for (const Event *barrier : barriers(after, before, memory))
    ways.push_back(barrier->at.guard && leader_(barrier->at.guard));
  return anyOf(problem.pool, ways);
}

// An instruction that is in no loop runs after every execution of those with lower numbers.
Term HandOffPaths::releaseFence(ir::ValueId after, ir::ValueId before) const {
  std::vector<Term> ways;
  for (const Event &fence : problem.model.fences)
    if (after < fence.site && fence.site < before && !isInLoop(fence.at) && releases(fence.site))
      ways.push_back(fence.at.guard);
  return anyOf(problem.pool, ways);
}

Term HandOffPaths::acquireFence(ir::ValueId after, ir::ValueId before, const Point &to) const {
  std::vector<Term> ways;
  for (const Event &fence : problem.model.fences)
    if (after < fence.site && fence.site < before && has(fence.site, ir::Order::Acquire))
      ways.push_back(latest(fence.at.guard, fence.at, to));
  return anyOf(problem.pool, ways);
}

Term HandOffPaths::released(const Access &access, const Access &release, Agent agent) {
  if (access.site >= release.site || isInLoop(release.at))
    return problem.pool.truth(false);
  const Term byOrder = problem.pool.truth(releases(release.site));
  if (agent == Agent::Self)
    return release.at.guard && (byOrder || releaseFence(access.site, release.site));
  std::vector<Term> ways;
  for (const Event *barrier : barriers(access.site, release.site, memory_))
    ways.push_back(barrier->at.guard && leader_(barrier->at.guard) &&
                   (byOrder || releaseFence(access.site, barrier->site) ||
                    leader_(releaseFence(barrier->site, release.site))));
  return leader_(release.at.guard) && anyOf(problem.pool, ways);
}

Term HandOffPaths::acquired(const Access &acquire, const Access &access, Agent agent) {
  if (acquire.site >= access.site)
    return problem.pool.truth(false);
  const Term made = latest(agent, acquire.at.guard, acquire.at, access.at);
  const Term byOrder = problem.pool.truth(acquires(acquire)) &&
                       latest(agent, keepsOrder(problem, acquire), acquire.at, access.at);
  if (agent == Agent::Self)
    return made && (byOrder || acquireFence(acquire.site, access.site, access.at));
  std::vector<Term> ways;
  for (const Event *barrier : barriers(acquire.site, access.site, memory_))
    ways.push_back(barrier->at.guard && leader_(barrier->at.guard) &&
                   (byOrder || leader_(acquireFence(acquire.site, barrier->site, barrier->at)) ||
                    acquireFence(barrier->site, access.site, access.at)));
  return made && anyOf(problem.pool, ways);
}

Term HandOffPaths::known(const std::vector<const Access *> &acquires, const Access &access) {
  Term all = problem.model.always;
  for (const Access *acquire : acquires)
    all = all && known(*acquire, access);
  return all;
}

Term HandOffPaths::known(const Access &acquire, const Access &access) {
  if (acquire.site >= access.site)
    return problem.model.always;
  const auto at = [&](const Point &point) {
    return problem.being(point, {latest(acquire.found, acquire.at, point),
                                 latest(acquire.at.guard, acquire.at, point)});
  };
  std::vector<Term> facts = {at(access.at)};
  // A leader that comes to the same barrier has got that far before the thread goes on.
  const std::vector<const Event *> shared = barriers(acquire.site, access.site, memory_);
  for (const Event *barrier : shared)
    facts.push_back(
        implies(barrier->at.guard && leader_(barrier->at.guard), leader_(at(barrier->at))));
  // What a thread knows of a local cell that it wrote before a barrier is true of the leader too,
  // and the whole group reads the same there. This is how a group learns what its leader found.
  for (std::uint32_t group = access.at.facts; group != ir::none && !shared.empty();
       group = problem.model.facts[group].previous)
    for (const auto &[holds, subject] : problem.model.facts[group].facts)
      if (subject.exists() && subject->kind == Kind::Apply &&
          subject->symbol->role == Symbol::Role::Memory &&
          problem.kernel.objects[subject->symbol->object].space == ir::Space::Local &&
          !holds->has(trait::counters) && mentions(access.at.guard, subject))
        facts.push_back(leader_(holds));
  return allOf(problem.pool, facts);
}

bool isSignalling(const ir::Kernel &kernel, const Access &access) {
  const ir::Instruction &instruction = kernel[access.site];
  const bool isStore = instruction.op == ir::Op::Store;
  return access.scope != ir::Scope::None && access.object < kernel.objects.size() &&
         (isStore || instruction.op == ir::Op::Load || instruction.op == ir::Op::Atomic) &&
         ir::isInteger(isStore ? kernel[instruction.operands[1]].type : instruction.type);
}

bool onlyLooks(const ir::Kernel &kernel, const Access &access) {
  const ir::Instruction &instruction = kernel[access.site];
  if (instruction.op != ir::Op::Atomic)
    return access.mode == Access::Mode::Read;
  const ir::Instruction &value = kernel[instruction.operands[1]];
  switch (static_cast<ir::AtomicOp>(instruction.immediate)) {
  case ir::AtomicOp::Add:
  case ir::AtomicOp::Sub:
  case ir::AtomicOp::Or:
  case ir::AtomicOp::Xor:
  case ir::AtomicOp::UMax: return isZero(value);
  case ir::AtomicOp::CompareExchange: {
    const ir::Instruction &expected = kernel[instruction.operands[2]];
    return &value == &expected || (value.op == ir::Op::Constant && expected.op == value.op &&
                                   expected.immediate == value.immediate);
  }
  default: return false;
  }
}

bool clears(const ir::Kernel &kernel, const Access &access) {
  const ir::Instruction &instruction = kernel[access.site];
  const auto op = static_cast<ir::AtomicOp>(instruction.immediate);
  const bool replaces = instruction.op == ir::Op::Store ||
                        (instruction.op == ir::Op::Atomic &&
                         (op == ir::AtomicOp::Exchange || op == ir::AtomicOp::CompareExchange ||
                          op == ir::AtomicOp::And));
  return replaces && isZero(kernel[instruction.operands[1]]) && !onlyLooks(kernel, access);
}

} // namespace lockstep::prove
