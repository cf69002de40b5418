#include "prove/check/stale_reads.h"

#include "frontend/builtins/notes.h"
#include "prove/check/races.h"
#include "prove/check/tickets.h"
#include "prove/model/entries.h"
#include "prove/terms/logic.h"
#include "simulate/flow.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

/// With no race, a write that comes first is the thread's own, or is on the other side of a barrier
/// or a hand-off. Only a hand-off can order two accesses against lock-step.
bool mayFollow(Inquiry &inquiry, const Access &read, const Access &write, bool handsOff) {
  Problem &problem = inquiry.problem;
  const auto meets = [&](Substitution &reader, Term who, bool inAnyOrder) {
    const Term collide = overlap(write.offset, write.bytes, reader(read.offset), read.bytes);
    const Term isLater = problem.precedes({write.site, write.at.block}, problem.itself,
                                          {read.site, read.at.block}, reader);
    if (collide.isFalse() || (!inAnyOrder && isLater.isFalse()))
      return false;
    return !inquiry.impossible(withEntryFacts(
        problem.being(write.at, {write.offset}) && reader(problem.being(read.at, {read.offset})) &&
        who && collide && ticketsDiffer(problem, write.offset, reader(read.offset)) &&
        (inAnyOrder ? problem.model.always : isLater)));
  };
  const bool hasBarrier =
      std::ranges::any_of(problem.model.synchronisations, [](const Event &event) {
        return event.orders.global || event.orders.image;
      });
  return meets(problem.inGroup, !problem.otherThread(), false) ||
         ((handsOff || hasBarrier || inquiry.checks.lockStepWidth != 0) &&
          meets(problem.inGroup, problem.otherThread(), handsOff)) ||
         ((handsOff || problem.kernel.uses(ir::Op::GridBarrier)) &&
          meets(problem.anywhere, problem.otherGroup(), handsOff));
}

} // namespace

void checkStaleReads(Inquiry &inquiry) {
  const Problem &problem = inquiry.problem;
  if (std::ranges::none_of(problem.kernel.instructions, frontend::isUncoherentLoad))
    return;
  const bool handsOff = simulate::handsOff(problem.kernel);
  for (const Access &read : problem.model.accesses)
    if (inquiry.outcome.proved() && frontend::isUncoherentLoad(problem.kernel[read.site]))
      for (const Access &write : problem.model.accesses)
        if (write.object == read.object && write.mode != Access::Mode::Read &&
            mayFollow(inquiry, read, write, handsOff))
          return inquiry.distrust({.sites = {read.site, write.site}, .object = read.object},
                                  read.at);
}

} // namespace lockstep::prove
