#include "prove/audit/closed_forms.h"

#include "prove/terms/logic.h"

namespace lockstep::prove {
namespace {

/// Built as it stands, so that no rule of simplification takes part.
Term congruent(Term a, Term b, ir::Type type) {
  TermPool &pool = a.pool();
  if (type == ir::Type::I1)
    return (a && b) || (!a && !b);
  Term gap = pool.intern({.kind = Kind::Sum, .operands = {a, b}, .coefficients = {1, -1}});
  if (type != ir::Type::Pointer)
    gap = pool.intern(
        {.kind = Kind::Remainder, .operands = {gap, pool.constant(twoTo(ir::bitsOf(type)))}});
  return pool.intern({.kind = Kind::Zero, .operands = {gap}});
}

bool isUnsolved(Term value, ir::ValueId phi) {
  bool found = false;
  TermSet seen;
  visitParts(value, seen,
             [&](Term part) { found |= part->symbol != nullptr && part->symbol->source == phi; });
  return found;
}

void addClaims(const Problem &problem, ir::LoopId id, std::vector<Consequence> &claims) {
  const ir::Kernel &kernel = problem.kernel;
  const AccessModel &model = problem.model;
  const ir::Loop &loop = kernel.loops[id];
  const ir::Block &header = kernel.blocks[loop.header];
  const LoopModel &summary = model.loops[id];
  if (summary.entry.guard.isFalse() || summary.stays.isFalse())
    return;
  const Term counter = summary.counter;
  Substitution first(counter, problem.pool.constant(0));
  Substitution next(counter, counter + 1);
  const std::size_t fromLatch = header.predecessors[0] == loop.latch ? 0 : 1;
  for (ir::ValueId phi = header.begin; phi < header.end && kernel[phi].op == ir::Op::Phi; ++phi) {
    const Term form = model.values[phi].term;
    if (isUnsolved(form, phi))
      continue;
    const Term atStart = model.values[kernel[phi].operands[1 - fromLatch]].term;
    const Term atEnd = model.values[kernel[phi].operands[fromLatch]].term;
    claims.push_back({problem.being(summary.entry, {atStart}),
                      congruent(first(form), atStart, kernel[phi].type)});
    claims.push_back({problem.being(model.blockEnds[loop.latch], {atEnd, form}) && summary.stays,
                      congruent(next(form), atEnd, kernel[phi].type)});
  }
  if (summary.last.isConstant()) {
    claims.push_back({counter < summary.last, summary.stays});
    claims.push_back({equal(counter, summary.last), !summary.stays});
  }
}

} // namespace

std::vector<Consequence> claimsOfLoops(const Problem &problem) {
  std::vector<Consequence> claims;
  for (ir::LoopId id = 0; id < problem.kernel.loops.size(); ++id)
    addClaims(problem, id, claims);
  return claims;
}

} // namespace lockstep::prove
