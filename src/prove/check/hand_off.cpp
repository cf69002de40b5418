#include "prove/check/hand_off.h"

#include "prove/terms/logic.h"
#include "simulate/flow.h"

#include <algorithm>

namespace lockstep::prove {

HandOffs::HandOffs(Inquiry &owner)
    : inquiry_(owner), exist_(simulate::handsOff(owner.problem.kernel)) {}

bool HandOffs::canBePassedOn(const Access &a, const Access &b) const {
  const Problem &problem = inquiry_.problem;
  // The rule for tickets relies on nothing but barriers ordering a write to their counter.
  const auto isTicket = [&](const Access &x) {
    return std::ranges::contains(problem.model.tickets, x.site, &Ticket::site);
  };
  // A copy outlives its instruction, and another lane may make part of a matrix instruction.
  const auto isOwn = [&](const Access &x) {
    const ir::Instruction &instruction = problem.kernel[x.site];
    return instruction.op >= ir::Op::Load && instruction.op <= ir::Op::Set && !instruction.anyLane;
  };
  return isOwn(a) && isOwn(b) && !isTicket(a) && !isTicket(b) &&
         problem.kernel.objects[a.object].origin != ir::Object::Origin::Image;
}

bool HandOffs::order(const Access &a, const Access &b, Term race, Substitution &second) {
  if (!exist_ || !canBePassedOn(a, b))
    return false;
  if (inquiry_.impossible(race, Effort::Brief) || orderBy(Crossing::None, a, b, race, second))
    return true;
  return inquiry_.problem.kernel.language == ir::Language::OpenCL &&
         (orderBy(Crossing::ByFences, a, b, race, second) ||
          orderBy(Crossing::BySequence, a, b, race, second));
}

bool HandOffs::orderBy(Crossing crossing, const Access &a, const Access &b, Term race,
                       Substitution &second) {
  Problem &problem = inquiry_.problem;
  const ir::Scope reach = &second == &problem.anywhere ? ir::Scope::Device : ir::Scope::Group;
  HandOffPaths paths(problem, a.object, reach, crossing);
  const auto settles = [&](const auto &means) {
    const Bridge bridge = bridgeOver(means, paths, a, b, second);
    if (bridge.ordered.isFalse() || !inquiry_.impossible(race && bridge.known && !bridge.ordered))
      return false;
    if (!bridge.assumption.empty())
      inquiry_.assume(bridge.assumption);
    return true;
  };
  const auto [locks, isNew] = locks_.try_emplace({a.object, reach, crossing});
  if (isNew)
    locks->second = findLocks(inquiry_, paths);
  if (std::ranges::any_of(locks->second, settles))
    return true;
  if (!signals_)
    signals_ = findSignals(inquiry_);
  return std::ranges::any_of(*signals_, settles);
}

} // namespace lockstep::prove
