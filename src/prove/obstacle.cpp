#include "prove/obstacle.h"

#include "prove/model/history.h"
#include "prove/terms/logic.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

const Point *pointOf(const AccessModel &model, ir::ValueId site) {
  const Point *found = nullptr;
  const auto lookIn = [&](const auto &all) {
    for (const auto &one : all)
      found = one.site == site ? &one.at : found;
  };
  lookIn(model.accesses);
  lookIn(model.synchronisations);
  lookIn(model.subscripts);
  lookIn(model.assertions);
  return found;
}

} // namespace

Term roomyLaunch(const LaunchSpace &space, Term known, Solver &solver) {
  const Term warp = space.warpSize.isConstant() ? space.warpSize : known.pool().constant(16);
  for (const Term wish : {space.warpSize >= warp, space.groupSize() >= warp,
                          space.grid[0] * space.grid[1] * space.grid[2] >= 2})
    if (!solver.refutesQuickly(known && wish))
      known = known && wish;
  return known;
}

Obstacle obstacleOf(Problem &problem, const Suspicion &suspicion, Term question) {
  Obstacle obstacle{suspicion, question};
  if (!question.exists())
    return obstacle;
  const AccessModel &model = problem.model;
  const LaunchSpace &space = problem.space;
  obstacle.runs = {roomyLaunch(space, problem.background, problem.solver)};
  obstacle.objectIsRead = std::ranges::any_of(model.accesses, [&](const Access &access) {
    return access.object == suspicion.object && access.mode == Access::Mode::Read;
  });
  // With a single warp, a missing barrier between warps would go unseen.
  const bool missesBarrier = suspicion.kind == DefectKind::Race &&
                             problem.kernel.objects[suspicion.object].space == ir::Space::Local &&
                             std::ranges::any_of(suspicion.sites, [&](ir::ValueId site) {
                               return problem.kernel[site].op == ir::Op::Load;
                             });
  if (missesBarrier)
    obstacle.runs.push_back(problem.background && space.groupSize() >= space.warpSize * 2);
  for (const ir::ValueId site : suspicion.sites) {
    const Point *at = pointOf(model, site);
    if (at == nullptr)
      continue;
    obstacle.runs.push_back(problem.being(*at, {}));
    for (const ir::LoopId loop : loopsAround(problem.kernel, at->block)) {
      const Term counter = model.loops[loop].counter;
      obstacle.repeats.push_back(problem.being(*at, {counter}) && counter >= 1);
    }
  }
  return obstacle;
}

} // namespace lockstep::prove
