#include "prove/check/standing.h"

#include "prove/check/bounds.h"
#include "prove/model/trip_count.h"
#include "prove/terms/logic.h"
#include "support/assumptions.h"

#include <algorithm>
#include <format>
#include <set>

namespace lockstep::prove {
namespace {

std::string listed(const ir::Kernel &kernel, const std::set<ir::ObjectId> &objects) {
  std::string text;
  for (std::size_t left = objects.size(); const ir::ObjectId object : objects) {
    --left;
    text += kernel.objects[object].name + (left > 1 ? ", " : left == 1 ? " and " : "");
  }
  return text;
}

} // namespace

void checkModelled(Inquiry &inquiry) {
  const AccessModel &model = inquiry.problem.model;
  for (const Event &event : model.unsupported)
    inquiry.distrust({.sites = {event.site}}, event.at);
  for (const Access &access : model.accesses)
    if (access.object == unknownObject)
      inquiry.distrust({.sites = {access.site}}, access.at);
}

void addStandingAssumptions(Inquiry &inquiry) {
  const Problem &problem = inquiry.problem;
  const ir::Kernel &kernel = problem.kernel;
  std::set<ir::ObjectId> buffers;
  std::set<ir::ObjectId> unbounded;
  bool writes = false;
  for (const Access &access : problem.model.accesses) {
    if (access.object >= kernel.objects.size())
      continue;
    const ir::Object &object = kernel.objects[access.object];
    if (object.space == ir::Space::Global || object.space == ir::Space::Constant) {
      buffers.insert(access.object);
      writes |= access.mode != Access::Mode::Read;
    }
    if (!lengthOf(problem, access.object).exists())
      unbounded.insert(access.object);
  }
  const auto isVariable = [&](ir::ObjectId id) {
    return kernel.objects[id].origin == ir::Object::Origin::Variable;
  };
  if (writes && buffers.size() > 1 && !std::ranges::all_of(buffers, isVariable))
    inquiry.assume(listed(kernel, buffers).append(assumed::apart));
  if (!inquiry.checks.has(DefectKind::OutOfBounds) && !problem.model.accesses.empty())
    inquiry.assume("every access stays inside its array");
  else if (!unbounded.empty())
    inquiry.assume(std::string(assumed::inBounds) + listed(kernel, unbounded));
  for (const auto &given : {problem.space.assumptions, kernel.assumptions})
    for (const std::string &assumption : given)
      inquiry.assume(assumption);

  if (kernel.uses(ir::Op::GlobalOffset) && problem.space.globalOffset == launch::Dim3{})
    inquiry.assume(std::format("{} and the global offset is 0", assumed::wholeGroups));
  else if (kernel.language == ir::Language::OpenCL && kernel.uses(ir::Op::LocalSize) &&
           kernel.uses(ir::Op::GroupId))
    inquiry.assume(std::string(assumed::wholeGroups));
  // What is known from the host code has no location, and is printed in full.
  const auto isStated = [](const ir::Instruction &instruction) {
    return instruction.op == ir::Op::Assume ||
           (instruction.op == ir::Op::Require && instruction.location != ir::none);
  };
  if (std::ranges::any_of(kernel.instructions, isStated))
    inquiry.assume(std::string(assumed::stated));
  const auto mayHang = [](const LoopModel &loop) {
    return !loop.entry.guard.isFalse() && !loop.last.isConstant() &&
           (loop.stays && loop.entry.guard)->has(trait::localIds) &&
           !countsTowardAnEnd(loop.stays, loop.counter);
  };
  if (!problem.model.synchronisations.empty() && std::ranges::any_of(problem.model.loops, mayHang))
    inquiry.assume("every loop ends, so that no thread keeps others waiting for ever");
  if (const unsigned width = inquiry.checks.lockStepWidth; width != 0)
    inquiry.assume(std::format("each {} consecutive threads run in lock-step", width));
  if (!inquiry.checks.racesBetweenGroups)
    inquiry.assume("threads of different groups do not race");
}

} // namespace lockstep::prove
