#include "prove/check/phase_barriers.h"

#include "prove/model/history.h"
#include "prove/terms/logic.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr Int mostBarriersSetUp = 8;

bool isPhaseOp(const Problem &problem, const Access &access) {
  return problem.kernel[access.site].op == ir::Op::PhaseBarrier;
}

/// That one of the group's first threads sets up the barrier at an offset, by this access.
Term setsUp(const Problem &problem, const Access &init, Term offset) {
  const std::vector<ir::LoopId> loops = loopsAround(problem.kernel, init.at.block);
  const LoopModel *loop = loops.empty() ? nullptr : &problem.model.loops[loops[0]];
  std::vector<Term> ways;
  if (loops.size() > 1 || (loop != nullptr && !loop->last.isConstant()))
    return problem.pool.truth(false);
  const Int trips = loop == nullptr ? 1 : std::min(loop->last->value, mostBarriersSetUp);
  for (Int x = 0; x < mostBarriersSetUp; ++x)
    for (Int trip = 0; trip < trips; ++trip) {
      Substitution there;
      for (const Term id : problem.space.localId)
        if (!id.isConstant())
          there.bind(id, problem.pool.constant(id == problem.space.localId[0] ? x : 0));
      if (loop != nullptr)
        there.bind(loop->counter, problem.pool.constant(trip));
      ways.push_back(problem.space.block[0] > x && there(init.at.guard) &&
                     equal(there(init.offset), offset));
    }
  return anyOf(problem.pool, ways);
}

bool isSound(Inquiry &inquiry, const Access &use) {
  Problem &problem = inquiry.problem;
  const Term used = problem.being(use.at, {use.offset});
  Term unset = used;
  for (const Access &other : problem.model.accesses) {
    if (other.object != use.object || other.mode == Access::Mode::Read)
      continue;
    if (isPhaseOp(problem, other)) {
      if (other.mode == Access::Mode::Write && other.site < use.site)
        unset = unset && !setsUp(problem, other, use.offset);
    } else if (!inquiry.impossible(used &&
                                   problem.inGroup(problem.being(other.at, {other.offset})) &&
                                   inRange(problem.inGroup(other.offset) - use.offset,
                                           {1 - other.bytes, use.bytes - 1}))) {
      return false;
    }
  }
  return inquiry.impossible(unset);
}

} // namespace

void checkPhaseBarriers(Inquiry &inquiry) {
  const Problem &problem = inquiry.problem;
  for (const Access &use : problem.model.accesses)
    if (isPhaseOp(problem, use) && use.mode == Access::Mode::Atomic &&
        use.object < problem.kernel.objects.size() &&
        (problem.kernel.objects[use.object].space != ir::Space::Local || !isSound(inquiry, use)))
      inquiry.distrust({.sites = {use.site}}, use.at);
}

} // namespace lockstep::prove
