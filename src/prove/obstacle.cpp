#include "prove/obstacle.h"

#include "prove/check/bounds.h"
#include "prove/check/inquiry.h"
#include "prove/model/history.h"
#include "prove/solve/digits.h"
#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr Int narrowestBlock = 4;
constexpr Int largestModestGrid = 4096;
constexpr Int largestModestArgument = twoTo(24);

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

Term excessAt(Problem &problem, const Suspicion &suspicion, Term question) {
  std::vector<Term> sides;
  for (const Claim &subscript : problem.model.subscripts)
    if (subscript.site == suspicion.sites[0])
      sides = {subscript.value - subscript.allowed.hi, -subscript.value};
  for (const Access &access : problem.model.accesses)
    if (access.site == suspicion.sites[0] && access.object == suspicion.object &&
        access.object < problem.kernel.objects.size()) {
      sides = {-access.offset};
      if (const Term length = lengthOf(problem, access.object); length.exists())
        sides.push_back(access.offset + access.bytes - length);
    }
  const auto asked =
      std::ranges::find_if(sides, [&](Term side) { return beyond(side > 0, question).isTrue(); });
  return asked == sides.end() ? Term{} : *asked;
}

/// With a single warp, a missing barrier between warps would go unseen.
bool mayLackBarrier(const Problem &problem, const Suspicion &race) {
  return problem.kernel.objects[race.object].space == ir::Space::Local &&
         std::ranges::any_of(
             race.sites, [&](ir::ValueId site) { return problem.kernel[site].op == ir::Op::Load; });
}

/// A kernel that reduces within warps and has local memory too is meant for several warps.
bool joinsWarps(const ir::Kernel &kernel) {
  const auto reduces = [](const ir::Instruction &instruction) {
    return instruction.op == ir::Op::Warp ||
           (instruction.op == ir::Op::Collective &&
            ir::Collective::unpack(instruction.immediate).kind != ir::Collective::Kind::Broadcast);
  };
  return std::ranges::any_of(kernel.instructions, reduces) &&
         std::ranges::contains(kernel.objects, ir::Space::Local, &ir::Object::space);
}

/// A condition must leave each mode that picks an address, and allow that what an address divides
/// by is above 1 and divides evenly.
std::vector<Term> varietyIn(Term question, const LaunchSpace &space) {
  std::vector<Term> cases;
  TermSet seen;
  for (const Term equation : conjunctsOf(question))
    if (equatesThreads(equation))
      visitParts(equation, seen, [&](Term part) {
        if (part->kind == Kind::Choice && isOfLaunch(part->operands[0]) &&
            (part->operands[0]->kind == Kind::Zero ||
             part->operands[0]->operands[0]->range.hi <= 1))
          cases.insert(cases.end(), {part->operands[0], !part->operands[0]});
        if (part->kind != Kind::Quotient || part->has(trait::twin))
          return;
        if (std::ranges::contains(space.parameters, part->operands[1]))
          cases.push_back(part->operands[1] > 1 && part >= 1);
        if (std::ranges::contains(space.parameters, part->operands[0]) &&
            part->operands[1].isConstant())
          cases.push_back(zero(remainder(part->operands[0], part->operands[1])));
      });
  return cases;
}

Int fullWarp(const LaunchSpace &space) {
  constexpr Int smallSubGroup = 16;
  return space.warpSize.isConstant() ? space.warpSize->value : smallSubGroup;
}

Term wishing(Problem &problem, Term known, Term wish) {
  return problem.solver.refutesQuickly(known && wish) ? known : known && wish;
}

Term roomyLaunch(Problem &problem) {
  const LaunchSpace &space = problem.space;
  const Int warp = fullWarp(space);
  Term launch = problem.background && allOf(problem.pool, problem.model.preconditions);
  for (const Term wish : {space.warpSize >= warp, space.groupSize() >= warp,
                          space.grid[0] * space.grid[1] * space.grid[2] >= 2})
    launch = wishing(problem, launch, wish);
  return launch;
}

/// That the thread comes to a point again, for each loop around it.
std::vector<Term> repeatsOf(Problem &problem, const Point &at) {
  std::vector<Term> repeats;
  for (const ir::LoopId loop : loopsAround(problem.kernel, at.block)) {
    const Term counter = problem.model.loops[loop].counter;
    repeats.push_back(problem.being(at, {counter}) && counter >= 1);
  }
  return repeats;
}

/// `if (bad) assert(false)` is meant never to be reached, but any other assertion is to be passed.
std::vector<Term> runsThatTest(Problem &problem, const Claim &assertion) {
  if (!assertion.value.isConstant())
    return {problem.being(assertion.at, {})};
  // C's macro branches to its failure from the place where it is used.
  const ir::Kernel &kernel = problem.kernel;
  for (const ir::BlockId before : kernel.blocks[assertion.at.block].predecessors)
    if (kernel.blocks[before].successors.size() == 2 &&
        placeOf(kernel, kernel.blocks[before].branchLocation) ==
            placeOf(kernel, kernel[assertion.site].location)) {
      Point test = assertion.at;
      test.guard = anyOf(problem.pool, problem.model.edges[before]);
      return {problem.being(test, {})};
    }
  return {};
}

} // namespace

Term runThrough(Problem &problem, std::span<const ir::ValueId> sites, std::vector<Visit> &visits) {
  Term run = roomyLaunch(problem);
  // A host that makes the grid cover the work up to a limit repeats a loop only in a huge launch.
  Term modest = problem.model.always;
  for (const Term size : problem.space.grid)
    modest = size.isConstant() ? modest : modest && size <= largestModestGrid;
  for (const Term argument : problem.space.parameters)
    if (argument->isVariable() && argument->range.lo < 0)
      modest = modest && argument <= largestModestArgument;
  for (Substitution *thread = &problem.itself; const ir::ValueId site : sites) {
    visits.push_back({site});
    if (const Point *at = pointOf(problem.model, site)) {
      run = run && (*thread)(problem.being(*at, {}));
      for (const Term again : repeatsOf(problem, *at))
        if (!problem.solver.refutes(run && modest && (*thread)(again), Effort::Cheap)) {
          run = run && (*thread)(again);
          visits.back().times = 2;
        }
    }
    thread = &problem.inGroup;
  }
  return run;
}

Obstacle obstacleOf(Problem &problem, const Suspicion &suspicion, Term question) {
  Obstacle obstacle{suspicion, question};
  if (!question.exists())
    return obstacle;
  const AccessModel &model = problem.model;
  const LaunchSpace &space = problem.space;
  obstacle.localId = space.localId;
  obstacle.groupId = space.groupId;
  obstacle.runs = {roomyLaunch(problem)};
  obstacle.runs.push_back(obstacle.runs[0] && space.block[0] >= narrowestBlock);
  obstacle.objectIsRead = std::ranges::any_of(model.accesses, [&](const Access &access) {
    return access.object == suspicion.object && access.mode == Access::Mode::Read;
  });
  const bool betweenWarps =
      suspicion.kind == DefectKind::Race && mayLackBarrier(problem, suspicion);
  obstacle.mayLackBarrier = betweenWarps;
  obstacle.leastThreads =
      betweenWarps ? 2 * std::max<Int>(fullWarp(space), ir::warpWidth) : fullWarp(space);
  obstacle.runs.push_back(problem.background && space.groupSize() >= obstacle.leastThreads);
  const bool picksSubGroupSize =
      !space.warpSize.isConstant() &&
      std::ranges::contains(problem.kernel.objects, ir::Space::Local, &ir::Object::space);
  // Races in local memory are asked about first, so by now there is none that one warp could hide.
  const bool isInGlobalMemory = suspicion.kind == DefectKind::Race &&
                                problem.kernel.objects[suspicion.object].space != ir::Space::Local;
  if (betweenWarps ||
      (!isInGlobalMemory && (picksSubGroupSize || (suspicion.kind != DefectKind::OutOfBounds &&
                                                   joinsWarps(problem.kernel)))))
    obstacle.runs.push_back(obstacle.runs[0] && space.groupSize() > space.warpSize);
  if (suspicion.kind == DefectKind::Assertion) {
    std::vector<Term> parts =
        conjunctsOf(beyond(question, problem.being({.guard = model.always}, {})));
    std::erase_if(parts, [&](Term part) {
      return !isOfLaunch(part) || !beyond(part, obstacle.runs[0])->has(trait::open);
    });
    obstacle.failsFor = allOf(problem.pool, parts);
    for (const Claim &assertion : model.assertions)
      if (assertion.site == suspicion.sites[0])
        obstacle.runs.append_range(runsThatTest(problem, assertion));
    return obstacle;
  }
  if (const Point *at = pointOf(model, suspicion.sites[0]))
    for (const Term one : varietyIn(question, space))
      obstacle.runs.push_back(problem.being(*at, {}) && one);

  for (const ir::ValueId site : suspicion.sites) {
    const Point *at = pointOf(model, site);
    if (at == nullptr)
      continue;
    if (suspicion.kind == DefectKind::OutOfBounds)
      obstacle.excess = excessAt(problem, suspicion, question);
    obstacle.runs.push_back(problem.being(
        *at, obstacle.excess.exists() ? std::vector{obstacle.excess} : std::vector<Term>{}));

    obstacle.repeats.append_range(repeatsOf(problem, *at));
  }
  return obstacle;
}

} // namespace lockstep::prove
