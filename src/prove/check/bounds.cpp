#include "prove/check/bounds.h"

#include "prove/check/extent.h"
#include "prove/terms/logic.h"

#include <format>
#include <map>

namespace lockstep::prove {
namespace {

Suspicion suspicionOf(const Access &access) {
  return {DefectKind::OutOfBounds, {access.site}, access.object, culpritIn(access.offset)};
}

/// The cases in which the access is made at an offset that is negative whatever the open values.
Term startsBeforeAnyBuffer(Problem &problem, const Access &access) {
  const Term offset = access.offset;
  if (offset->range.lo >= 0 || offset->has(trait::data))
    return problem.pool.truth(false);
  const Term made = problem.being(access.at, {offset});
  if (!offset->has(trait::open))
    return made && offset < 0;
  // Try the thread and the iteration that come first.
  std::vector<Term> first;
  TermSet seen;
  visitParts(offset, seen, [&](Term part) {
    if (part->isVariable() && part->has(trait::ids | trait::counters))
      first.push_back(zero(part));
  });
  const Term corner = made && allOf(problem.pool, first);
  return problem.solver.refutesQuickly(corner && offset >= 0) ? corner : problem.pool.truth(false);
}

void checkStart(Inquiry &inquiry, const Access &access) {
  Problem &problem = inquiry.problem;
  const ir::Object &object = problem.kernel.objects[access.object];
  const bool mayPointInside = problem.kernel.language == ir::Language::Cuda &&
                              object.origin == ir::Object::Origin::Argument;
  if (object.origin == ir::Object::Origin::DynamicShared) {
    inquiry.ruleOut(suspicionOf(access),
                    problem.being(access.at, {access.offset}) && access.offset < 0);
    return;
  }
  const Term negative = startsBeforeAnyBuffer(problem, access);
  if (!mayPointInside)
    inquiry.ruleOut(suspicionOf(access), negative);
  else if (!inquiry.impossible(negative))
    inquiry.assume(std::format("{} points into the middle of a buffer, since {} indexes before it",
                               object.name, lineOf(problem.kernel, access.site)));
}

} // namespace

Term lengthOf(const Problem &problem, ir::ObjectId object) {
  if (const auto given = problem.model.lengths.find(object); given != problem.model.lengths.end())
    return given->second;
  const ir::Object &declared = problem.kernel.objects[object];
  const std::optional<std::uint64_t> bytes = declared.origin == ir::Object::Origin::DynamicShared
                                                 ? problem.space.sharedBytes
                                                 : declared.bytes;
  return bytes ? problem.pool.constant(*bytes) : Term{};
}

void checkTargets(Inquiry &inquiry) {
  Problem &problem = inquiry.problem;
  for (const Access &access : problem.model.accesses)
    if (access.object == nullObject ||
        (access.object != unknownObject && access.mode != Access::Mode::Read &&
         problem.kernel.objects[access.object].space == ir::Space::Constant))
      inquiry.ruleOut(suspicionOf(access), problem.being(access.at, {}));
}

void checkBounds(Inquiry &inquiry) {
  Problem &problem = inquiry.problem;
  for (const Claim &subscript : problem.model.subscripts)
    for (const Term outside : {problem.above(subscript), problem.below(subscript)})
      inquiry.ruleOut(
          {DefectKind::OutOfBounds, {subscript.site}, ir::none, culpritIn(subscript.value)},
          outside);

  std::map<ir::ObjectId, std::vector<const Access *>> unchecked;
  for (const Access &access : problem.model.accesses) {
    if (access.object == unknownObject || access.object == nullObject)
      continue;
    if (const Term length = lengthOf(problem, access.object); length.exists()) {
      for (const Term outside : {access.offset + access.bytes > length, access.offset < 0})
        if (!outside.isFalse())
          inquiry.ruleOut(suspicionOf(access), problem.being(access.at, {outside}) && outside);
    } else if (problem.kernel.objects[access.object].origin != ir::Object::Origin::Image) {
      checkStart(inquiry, access);
      unchecked[access.object].push_back(&access);
    }
  }

  if (!inquiry.outcome.proved())
    return;
  for (const auto &[object, accesses] : unchecked) {
    const std::optional<std::string> needs = describeExtent(problem, object, accesses);
    inquiry.note(std::format("bounds of {} were not checked{}", problem.kernel.objects[object].name,
                             needs ? ": the kernel needs " + *needs : ""));
  }
}

} // namespace lockstep::prove
