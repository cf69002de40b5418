#include "prove/check/bounds.h"

#include "prove/check/extent.h"
#include "prove/terms/logic.h"

#include <format>
#include <map>

namespace lockstep::prove {
namespace {

constexpr Int longestLoopFollowed = 4096;

Suspicion suspicionOf(const Access &access) {
  return {DefectKind::OutOfBounds, {access.site}, access.object, culpritIn(access.offset)};
}

/// The cases in which the access is made at an offset that is negative whatever the open values.
Term startsBeforeAnyBuffer(Problem &problem, const Access &access) {
  const Term offset = access.offset;
  if (offset->range.lo >= 0)
    return problem.pool.truth(false);
  std::vector<Term> counters;
  TermSet seen;
  visitParts(offset, seen, [&](Term part) {
    if (part->isVariable() && part->has(trait::counters))
      counters.push_back(part);
  });
  Term made = problem.being(access.at, {offset});
  // An index that wraps after so many iterations is driven there by an open size.
  if (made->has(trait::open))
    for (const Term counter : counters)
      made = made && counter <= longestLoopFollowed;
  if (!offset->has(trait::open | trait::data))
    return made && offset < 0;
  if (problem.solver.refutesAtOnce(made && offset < 0))
    return problem.pool.truth(false);

  // Which thread comes first or last is no open value, so try those, in the first iterations.
  std::vector<Term> cases;
  for (const bool lastInGroup : {false, true}) {
    Substitution corner = problem.space.corner(lastInGroup, false);
    const Term there = made && problem.space.isAt(corner);
    if (!corner(offset)->has(trait::open | trait::data)) {
      cases.push_back(there && offset < 0);
      continue;
    }
    for (std::size_t second = 0; second <= counters.size(); ++second) {
      Term then = there;
      for (std::size_t i = 0; i < counters.size(); ++i)
        then = then && equal(counters[i], i == second ? 1 : 0);
      if (!problem.solver.refutesAtOnce(then) && problem.solver.refutesQuickly(then && offset >= 0))
        cases.push_back(then);
    }
  }
  std::erase_if(cases, [&](Term one) { return problem.solver.refutesAtOnce(one); });
  return anyOf(problem.pool, cases);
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

  for (const Access &access : problem.model.accesses) {
    if (access.object == unknownObject || access.object == nullObject)
      continue;
    if (const Term length = lengthOf(problem, access.object); length.exists()) {
      for (const Term outside : {access.offset + access.bytes > length, access.offset < 0})
        if (!outside.isFalse())
          inquiry.ruleOut(suspicionOf(access), problem.being(access.at, {outside}) && outside);
    } else if (const ir::Object &object = problem.kernel.objects[access.object];
               object.origin == ir::Object::Origin::Image) {
      if (access.mode != Access::Mode::Read)
        inquiry.note(std::format("bounds of {} were not checked", object.name));
    } else {
      checkStart(inquiry, access);
    }
  }
}

void noteUncheckedBounds(Inquiry &inquiry) {
  Problem &problem = inquiry.problem;
  if (!inquiry.outcome.proved() || !inquiry.checks.has(DefectKind::OutOfBounds))
    return;
  std::map<ir::ObjectId, std::vector<const Access *>> unchecked;
  for (const Access &access : problem.model.accesses)
    if (access.object < problem.kernel.objects.size() &&
        !lengthOf(problem, access.object).exists() &&
        problem.kernel.objects[access.object].origin != ir::Object::Origin::Image)
      unchecked[access.object].push_back(&access);
  for (const auto &[object, accesses] : unchecked) {
    const std::optional<std::string> needs = describeExtent(problem, object, accesses);
    inquiry.note(std::format("bounds of {} were not checked{}", problem.kernel.objects[object].name,
                             needs ? ": the kernel needs " + *needs : ""));
  }
}

} // namespace lockstep::prove
