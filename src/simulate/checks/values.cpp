#include "simulate/checks/values.h"

#include "frontend/builtins/factors.h"
#include "simulate/checks/bounds.h"

namespace lockstep::simulate {
namespace {

/// The most bits that any lane's value needs beside its sign.
LOCKSTEP_VECTORISED unsigned magnitudeOf(const Bits *values, unsigned width, const Lanes &lanes) {
  Bits any = 0;
  forEach(lanes, [&any, values](std::size_t lane) { any |= values[lane] ^ values[lane] << 1; });
  return static_cast<unsigned>(std::bit_width((any & lowMask(width)) >> 1));
}

LOCKSTEP_VECTORISED bool areAllBelow(const Bits *values, Bits end, const Lanes &lanes) {
  Bits beyond = 0;
  forEach(lanes,
          [&beyond, values, end](std::size_t lane) { beyond |= values[lane] >= end ? 1 : 0; });
  return beyond == 0;
}

template <class Overflows>
void checkOverflowWith(Group &group, const Step &step, const Lanes &lanes, Overflows overflows) {
  const unsigned width = ir::bitsOf(step.operation.type);
  const Bits *left = group.registers[step.in[0]];
  const Bits *right = group.registers[step.in[1]];
  Log &log = group.run.log;
  for (const Lane lane : lanes) {
    const std::int64_t a = signExtend(left[lane], width);
    const std::int64_t b = signExtend(right[lane], width);
    std::int64_t exact = 0;
    if (!overflows(a, b, &exact) && exact == signExtend(static_cast<Bits>(exact), width)) [[likely]]
      continue;
    const bool invented =
        group.isInvented(step, step.in[0], lane) || group.isInvented(step, step.in[1], lane);
    if (log.isNews(DefectKind::Overflow, step.source, step.source, invented))
      log.report({.kind = DefectKind::Overflow,
                  .parties = {log.party(group.thread(lane), step.source, Party::Action::Compute)},
                  .operands = {a, b},
                  .invented = invented});
  }
}

} // namespace

void checkOverflow(Group &group, const Step &step, const Lanes &lanes) {
  if (const ir::Instruction &product = group.run.kernel[step.source];
      frontend::hasNarrowFactors(product)) {
    const std::int64_t least = frontend::leastFactor(product);
    return checkOverflowWith(group, step, lanes, [least](auto a, auto b, auto *) {
      return std::min(a, b) < least || std::max(a, b) >= least + frontend::narrowFactors;
    });
  }
  const unsigned width = ir::bitsOf(step.operation.type);
  const unsigned left = magnitudeOf(group.registers[step.in[0]], width, lanes);
  const unsigned right = magnitudeOf(group.registers[step.in[1]], width, lanes);
  if ((step.operation.op == ir::Op::Mul ? left + right : std::max(left, right)) + 1 < width)
    return;
  const auto with = [&](auto overflows) { checkOverflowWith(group, step, lanes, overflows); };
  if (step.operation.op == ir::Op::Add)
    with([](auto a, auto b, auto *exact) { return __builtin_add_overflow(a, b, exact); });
  else if (step.operation.op == ir::Op::Sub)
    with([](auto a, auto b, auto *exact) { return __builtin_sub_overflow(a, b, exact); });
  else if (step.operation.op == ir::Op::Mul)
    with([](auto a, auto b, auto *exact) { return __builtin_mul_overflow(a, b, exact); });
}

void checkSubscript(Group &group, const Step &step, const Lanes &lanes) {
  const Bits *index = group.registers[step.in[0]];
  const Bits elements = step.operation.immediate;
  if (areAllBelow(index, elements, lanes))
    return;
  for (const Lane lane : lanes)
    if (index[lane] >= elements) [[unlikely]]
      reportSubscript(group.run.log, group.thread(lane), step.source, index[lane],
                      group.isInvented(step, step.in[0], lane));
}

void checkAssertion(Group &group, const Step &step, const Lanes &lanes) {
  Log &log = group.run.log;
  for (const Lane lane : lanes) {
    if ((group.registers.taint(step.in[0], lane) & unpartnered) != 0)
      continue;
    const bool invented = group.isInvented(step, step.in[0], lane);
    if (group.registers[step.in[0]][lane] == 0)
      log.report({.kind = DefectKind::Assertion,
                  .parties = {log.party(group.thread(lane), step.source, Party::Action::Compute)},
                  .invented = invented});
  }
}

void watchEntries(Group &group, const Step &step, const Lanes &lanes) {
  const Run &run = group.run;
  const auto property = static_cast<ir::EntryProperty>(step.operation.immediate);
  for (const Lane lane : lanes) {
    const Bits pointer = group.registers[step.in[0]][lane];
    const Bits bytes = group.registers[step.in[1]][lane];
    const bool isKnown = run.pointers.hasObject(pointer) && bytes >= 1 && bytes <= sizeof(Bits);
    group.registers.set(step.result, lane, 1,
                        group.registers.taint(step.in[0], lane) | (isKnown ? 0 : madeUp));
    if (!isKnown)
      continue;
    const ir::ObjectId object = run.pointers.object(pointer);
    std::vector<EntryCheck> &checks = group.storage[object]->entryChecks;
    if (std::ranges::none_of(checks, [&](const EntryCheck &x) { return x.is(property, bytes); }))
      checks.emplace_back(run.contents[object], property, static_cast<unsigned>(bytes));
  }
}

void checkAssumption(Group &group, const Step &step, const Lanes &lanes) {
  const bool isPrecondition = step.operation.op == ir::Op::Require;
  // One partner, or one access, for each thread does not show that it holds for all.
  if (step.dependsOnChoice)
    group.run.log.doubtEverything();
  for (const Lane lane : lanes) {
    if (group.isInvented(step, step.in[0], lane))
      group.run.log.doubtEverything();
    else if (group.registers[step.in[0]][lane] == 0)
      group.run.log.end(RunResult::End::AssumptionFailed,
                        isPrecondition ? "a precondition is false" : "an assumption is false");
  }
}

} // namespace lockstep::simulate
