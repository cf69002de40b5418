#include "prove/check/hand_off_locks.h"

#include "prove/terms/logic.h"

#include <algorithm>
#include <map>

namespace lockstep::prove {
namespace {

/// Whether the access leaves its cell other than zero.
bool isAttempt(const ir::Kernel &kernel, const Access &access) {
  const ir::Instruction &instruction = kernel[access.site];
  if (instruction.op != ir::Op::Atomic)
    return false;
  const auto isConstant = [&](std::size_t operand, bool isZero) {
    const ir::Instruction &value = kernel[instruction.operands[operand]];
    return value.op == ir::Op::Constant && (value.immediate == 0) == isZero;
  };
  const auto op = static_cast<ir::AtomicOp>(instruction.immediate);
  return isConstant(1, false) && (op == ir::AtomicOp::Exchange || op == ir::AtomicOp::Or ||
                                  (op == ir::AtomicOp::CompareExchange && isConstant(2, true)));
}

class Holding {
public:
  Holding(const Lock &used, HandOffPaths &links)
      : lock_(used), paths_(links), problem_(links.problem), kernel_(problem_.kernel) {}

  struct Hold {
    Term cell;
    Term holds;
  };

  /// The ways in which the thread itself holds a lock when it comes to an access.
  std::vector<Hold> own(const Access &access) const {
    std::vector<Hold> holds;
    for (const Access *attempt : lock_.attempts) {
      Hold hold = won(*attempt, access, Agent::Self);
      for (const Access *unlock : lock_.unlocks)
        hold.holds = hold.holds && !mayIntervene(*unlock, *attempt, access, hold.cell);
      holds.push_back(hold);
    }
    return holds;
  }

  /// The ways in which a lock covers an access, and passes it on to the next holder.
  std::vector<Hold> covering(const Access &access) const {
    std::vector<Hold> holds = own(access);
    for (Hold &hold : holds)
      hold.holds = hold.holds && problem_.pool.truth(isFencedOff(access));
    // A leader's lock keeps out other groups only.
    if (!paths_.isBetweenGroups())
      return holds;
    for (const Access *attempt : lock_.attempts) {
      Hold hold = won(*attempt, access, Agent::Leader);
      for (const Access *unlock : lock_.unlocks)
        hold.holds = hold.holds && problem_.pool.truth(!paths_.isInLoop(unlock->at)) &&
                     implies(paths_.by(Agent::Leader, unlock->at.guard),
                             paths_.released(access, *unlock, Agent::Leader));
      holds.push_back(hold);
    }
    return holds;
  }

  Term known(const Access &access) const { return paths_.known(lock_.attempts, access); }

  /// The last instruction up to an unlock that releases whenever the thread unlocks there; or none.

  ir::ValueId releaseFor(const Access &unlock) const {
    if (paths_.releases(unlock.site))
      return unlock.site;
    ir::ValueId last = ir::none;
    for (const Event &fence : problem_.model.fences)
      if (fence.site < unlock.site && paths_.releases(fence.site) &&
          kernel_.blocks[fence.at.block].loop == kernel_.blocks[unlock.at.block].loop &&
          problem_.solver.refutesQuickly(problem_.being(unlock.at, {fence.at.guard}) &&
                                         !fence.at.guard))
        last = fence.site;
    return last;
  }

private:
  Hold won(const Access &attempt, const Access &access, Agent agent) const {
    return {paths_.latest(agent, attempt.offset, attempt.at, access.at),
            paths_.acquired(attempt, access, agent) &&
                paths_.latest(agent, zero(attempt.found), attempt.at, access.at)};
  }

  bool isWithin(const Access &access, ir::LoopId loop) const {
    return kernel_.loops[loop].header <= access.at.block &&
           access.at.block < kernel_.loops[loop].end;
  }

  /// Necessary for the thread to give the cell up between an attempt and an access.
  Term mayIntervene(const Access &unlock, const Access &attempt, const Access &access,
                    Term cell) const {
    if (unlock.site < attempt.site)
      return problem_.pool.truth(false);
    // In a loop that the attempt is not in, it may come in any iteration.
    for (const ir::LoopId loop : loopsAround(kernel_, unlock.at.block))
      if (!isWithin(attempt, loop) && (unlock.site < access.site || isWithin(access, loop)))
        return problem_.model.always;
    if (unlock.site >= access.site)
      return problem_.pool.truth(false);
    return paths_.latest(unlock.at.guard, unlock.at, access.at) &&
           equal(paths_.latest(unlock.offset, unlock.at, access.at), cell);
  }

  /// An unlock is in the same iteration as the attempt that it answers, so the one that ends the
  /// hold on an access has a higher number.
  bool isFencedOff(const Access &access) const {
    return std::ranges::all_of(lock_.unlocks, [&](const Access *unlock) {
      return unlock->site < access.site || releaseFor(*unlock) > access.site;
    });
  }

  const Lock &lock_;
  HandOffPaths &paths_;
  Problem &problem_;
  const ir::Kernel &kernel_;
};

/// A lock in local memory may be set in any way before a barrier that all threads pass first.
bool isSetUp(HandOffPaths &paths, const Lock &lock, const Access &write) {
  return paths.problem.kernel.objects[lock.object].space == ir::Space::Local &&
         paths.meets(write.site, lock.attempts.front()->site, &ir::Spaces::local).isTrue();
}

bool isSound(Inquiry &inquiry, HandOffPaths &paths, Lock &lock) {
  const Problem &problem = paths.problem;
  for (const Access &access : problem.model.accesses) {
    if (access.object != lock.object || onlyLooks(problem.kernel, access) ||
        isSetUp(paths, lock, access))
      continue;
    if (!isSignalling(problem.kernel, access) || !paths.reaches(access) ||
        access.bytes != lock.attempts.front()->bytes)
      return false;
    if (clears(problem.kernel, access))
      lock.unlocks.push_back(&access);
    else if (!isAttempt(problem.kernel, access))
      return false;
  }
  // The first unlock by a thread that is not the holder would come while all was still in order.
  const Holding holding(lock, paths);
  return std::ranges::all_of(lock.unlocks, [&](const Access *unlock) {
    std::vector<Term> ways;
    for (const auto &[cell, holds] : holding.own(*unlock))
      ways.push_back(holds && equal(cell, unlock->offset));
    return holding.releaseFor(*unlock) != ir::none &&
           inquiry.impossible(problem.being(unlock->at, {unlock->offset}) &&
                              holding.known(*unlock) && !anyOf(problem.pool, ways));
  });
}

} // namespace

std::vector<Lock> findLocks(Inquiry &inquiry, HandOffPaths &paths) {
  const Problem &problem = paths.problem;
  std::map<ir::ObjectId, Lock> byObject;
  for (const Access &access : problem.model.accesses)
    if (isSignalling(problem.kernel, access) && isAttempt(problem.kernel, access))
      byObject.try_emplace(access.object, access.object).first->second.attempts.push_back(&access);
  std::vector<Lock> locks;
  for (auto &[object, lock] : byObject)
    if (isSound(inquiry, paths, lock))
      locks.push_back(std::move(lock));
  return locks;
}

Bridge bridgeOver(const Lock &lock, HandOffPaths &paths, const Access &a, const Access &b,
                  Substitution &second) {
  const Holding holding(lock, paths);
  std::vector<Term> ways;
  if (a.object != lock.object)
    for (const auto &[mine, iHold] : holding.covering(a))
      for (const auto &[theirs, theyHold] : holding.covering(b))
        ways.push_back(iHold && second(theyHold) && equal(mine, second(theirs)));
  return {anyOf(paths.problem.pool, ways), holding.known(a) && second(holding.known(b))};
}

} // namespace lockstep::prove
