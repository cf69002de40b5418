#include "prove/check/bounds.h"

#include "ir/coordinates.h"
#include "ir/unsigned_index.h"
#include "prove/check/extent.h"
#include "prove/terms/arithmetic.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <format>
#include <map>

namespace lockstep::prove {
namespace {

constexpr Int longestLoopFollowed = 4096;
constexpr Int ordinaryLaunchSize = 32;

Suspicion suspicionOf(const Access &access) {
  return {DefectKind::OutOfBounds, {access.site}, access.object, culpritIn(access.offset)};
}

/// The cases in which a thread is at the point with an offset that is negative whatever the open
/// values.
Term startsBeforeAnyBuffer(Problem &problem, const Point &at, Term offset) {
  if (offset->range.lo >= 0)
    return problem.pool.truth(false);
  std::vector<Term> counters;
  // That `(i - 1) % n` is 0 for n = 1 excuses nothing.
  Term ordinaryModuli = problem.model.always;
  TermSet seen;
  visitParts(offset, seen, [&](Term part) {
    if (part->isVariable() && part->has(trait::counters))
      counters.push_back(part);
    else if (part->kind == Kind::Remainder && part->operands[1]->has(trait::open))
      ordinaryModuli = ordinaryModuli && part->operands[1] >= ordinaryLaunchSize;
  });
  Term made = problem.being(at, {offset});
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
      const auto isAlwaysNegative = [&](Term where) {
        return !problem.solver.refutesAtOnce(where) &&
               problem.solver.refutesQuickly(where && offset >= 0);
      };
      if (isAlwaysNegative(then))
        cases.push_back(then);
      else if (!ordinaryModuli.isTrue() && isAlwaysNegative(then && ordinaryModuli))
        cases.push_back(then && ordinaryModuli);
    }
  }
  std::erase_if(cases, [&](Term one) { return problem.solver.refutesAtOnce(one); });
  return anyOf(problem.pool, cases);
}

/// Holds to ordinary sizes the open values and the data that a guard compares with a thread's own.
/// For those `i < n` keeps out an unsigned `i` that has wrapped, though not for an `n` near 2^32.
Term withOrdinaryValues(Problem &problem, Term guard) {
  constexpr Int ordinaryArgument = 1024;
  Term held = problem.background && allOf(problem.pool, problem.model.preconditions);
  TermSet seen;
  const auto hold = [&](Term part) {
    if (part->kind != Kind::Apply || (part->symbol->traits & (trait::open | trait::data)) == 0)
      return;
    const Symbol::Role role = part->symbol->role;
    const Term pinned =
        held && equal(part, role == Symbol::Role::Size ? ordinaryLaunchSize : ordinaryArgument);
    const bool isSize = role == Symbol::Role::Size || role == Symbol::Role::Parameter;
    held = isSize && !problem.solver.refutesAtOnce(pinned)
               ? pinned
               : held && inRange(part, {0, ir::deepestWrap});
  };
  for (const Term test : conjunctsOf(guard))
    if (test->has(trait::ids | trait::counters))
      visitParts(test, seen, hold);
  return held;
}

/// Keeps to 0 and 1 each id and counter that lowers an index and that an open size limits. So
/// `in[i - k]` falls below zero, and `in[99 - k]` is taken to be meant for smaller sizes.
Term beforeOpenSizesMatter(const Problem &problem, const Point &at, Term index) {
  std::vector<Term> limitedByOpen;
  const LaunchSpace &space = problem.space;
  for (unsigned d = 0; d < 3; ++d)
    for (const auto &[id, size] :
         {std::pair(space.localId[d], space.block[d]), std::pair(space.groupId[d], space.grid[d])})
      if (!size.isConstant())
        limitedByOpen.push_back(id);
  for (const Term counter : problem.model.counters)
    if (std::ranges::any_of(conjunctsOf(at.guard), [&](Term test) {
          return test->has(trait::open) && mentions(test, counter);
        }))
      limitedByOpen.push_back(counter);
  Term early = problem.model.always;
  for (const auto &[monomial, coefficient] : Polynomial::of(index).addends)
    for (const Term variable : limitedByOpen)
      if (coefficient < 0 && mentions(monomial, variable))
        early = early && variable <= 1;
  return early;
}

/// Asks about the cases in which an index is negative, for ordinary sizes. Where the model knows
/// too little to tell, only a witness overrules the assumption that the access stays inside.
void lookForUnderrun(Inquiry &inquiry, const Suspicion &suspicion, const Point &at, Term index,
                     Term cases) {
  Problem &problem = inquiry.problem;
  cases =
      cases && withOrdinaryValues(problem, at.guard) && beforeOpenSizesMatter(problem, at, index);
  constexpr Traits unsure = trait::unsolved | trait::data;
  if (!at.guard->has(unsure) && !index->has(unsure))
    inquiry.ruleOut(suspicion, cases);
  else if (!inquiry.closed(suspicion.kind) && !inquiry.impossible(cases, Effort::Brief))
    inquiry.witness(suspicion, cases);
}

void checkCoordinate(Inquiry &inquiry, const Suspicion &suspicion, const Claim &coordinate) {
  if (const Term negative = startsBeforeAnyBuffer(inquiry.problem, coordinate.at, coordinate.value);
      !negative.isFalse())
    lookForUnderrun(inquiry, suspicion, coordinate.at, coordinate.value, negative);
}

/// An unsigned index that would be negative but for its wrap leaves any buffer that a kernel with
/// such indices can be meant for.
void checkWrapBelowZero(Inquiry &inquiry, const Access &access) {
  Problem &problem = inquiry.problem;
  const std::optional<std::uint64_t> stride =
      ir::strideOfUnsignedIndex(problem.kernel, access.site, access.object);
  if (!stride || access.offset->range.hi < Int{ir::lengthBelowWraps})
    return;
  const Int period = twoTo(32) * *stride;
  const Int depth = Int{ir::deepestWrap} * *stride;
  Term unwrapped = reduceModulo(access.offset, period);
  // A wrap that every thread makes is a part of the constant.
  if (Polynomial::of(unwrapped).constant >= period - depth)
    unwrapped = unwrapped - period;
  if (unwrapped == access.offset)
    return;
  if (const Term negative = startsBeforeAnyBuffer(problem, access.at, unwrapped);
      !negative.isFalse())
    lookForUnderrun(inquiry, suspicionOf(access), access.at, unwrapped,
                    negative && unwrapped >= -depth && access.offset >= 0);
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
  const Term negative = startsBeforeAnyBuffer(problem, access.at, access.offset);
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
  for (const Claim &subscript : problem.model.subscripts) {
    const Suspicion suspicion{
        DefectKind::OutOfBounds, {subscript.site}, ir::none, culpritIn(subscript.value)};
    if (ir::checksCoordinate(problem.kernel[subscript.site]))
      checkCoordinate(inquiry, suspicion, subscript);
    else
      for (const Term outside : {problem.above(subscript), problem.below(subscript)})
        inquiry.ruleOut(suspicion, outside);
  }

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
      checkWrapBelowZero(inquiry, access);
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
