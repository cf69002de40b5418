#include "prove/check/tickets.h"

#include "prove/check/ordering.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <algorithm>
#include <ranges>

namespace lockstep::prove {
namespace {

/// One execution of a ticket's atomic.
struct Drawn {
  const Ticket *ticket = nullptr;
  Term value;
  /// Restates the ticket's terms for that execution.
  Substitution then;
};

std::vector<Drawn> ticketsIn(const AccessModel &model, Term term) {
  std::vector<Drawn> found;
  TermSet seen;
  visitParts(term, seen, [&](Term part) {
    for (const Ticket &ticket : model.tickets) {
      if (part->kind != Kind::Apply || part->symbol != ticket.value->symbol)
        continue;
      Drawn &drawn = found.emplace_back(&ticket, part);
      for (std::size_t i = 0; i < part->operands.size(); ++i)
        drawn.then.bind(ticket.value->operands[i], part->operands[i]);
    }
  });
  return found;
}

/// Whether the two are on other bytes whichever threads make them, as the fields of records are.
bool areApart(const Access &access, Term offset, Int bytes) {
  const Polynomial theirs = Polynomial::of(access.offset);
  const Polynomial ours = Polynomial::of(offset);
  const Int stride = greatestCommonDivisor(theirs.content(), ours.content());
  const Int ahead = theirs.constant - ours.constant;
  if (stride == 0)
    return ahead >= bytes || ahead + access.bytes <= 0;
  return Range::only(floorModulo(ahead, stride)).within({bytes, stride - access.bytes});
}

/// The accesses that could move the counter otherwise than this ticket does.
std::vector<const Access *> otherWriters(const AccessModel &model, const Ticket &ticket) {
  const auto bytesAt = [&](ir::ValueId site) {
    return std::ranges::find(model.accesses, site, &Access::site)->bytes;
  };
  std::vector<const Access *> writers;
  for (const Access &access : model.accesses) {
    const auto same = std::ranges::find(model.tickets, access.site, &Ticket::site);
    if (access.object == ticket.object && access.mode != Access::Mode::Read &&
        !areApart(access, ticket.offset, bytesAt(ticket.site)) &&
        (same == model.tickets.end() || same->countsDown != ticket.countsDown ||
         access.bytes != bytesAt(ticket.site)))
      writers.push_back(&access);
  }
  return writers;
}

/// A copy may outlive its instruction.
bool isOrdinary(const Problem &problem, const Access &access) {
  const ir::Op op = problem.kernel[access.site].op;
  return op >= ir::Op::Store && op <= ir::Op::Set;
}

/// That two draws by one group follow the same barrier.
Term inOneInterval(Problem &problem, Drawn &a, const Origins &first, Drawn &b,
                   const Origins &second) {
  const auto agreeOn = [&](const std::vector<Term> &mine, const std::vector<Term> &theirs) {
    Term same = problem.model.always;
    for (const auto [x, y] : std::views::zip(mine, theirs))
      same = same && equal(a.then(x), b.then(y));
    return same;
  };
  if (first.size() == 1 && second.size() == 1 && first[0].site == second[0].site)
    return agreeOn(first[0].iteration, second[0].iteration);
  const ir::LoopId loop = problem.kernel.blocks[a.ticket->at.block].loop;
  if (a.ticket != b.ticket || loop == ir::none)
    return problem.pool.truth(a.ticket == b.ticket);
  return agreeOn({problem.model.loops[loop].counter}, {problem.model.loops[loop].counter});
}

/// Sufficient for nothing else to write the counter between the two draws. A plain write that no
/// barrier orders with them is a race, which is checked in its own right.
Term undisturbed(Problem &problem, Drawn &a, Drawn &b, Term sameGroup) {
  const Ticket &ticket = *a.ticket;
  std::vector<const Access *> writers = otherWriters(problem.model, ticket);
  // Barriers order a write that is in no loop only before what stands after it.
  std::erase_if(writers, [&](const Access *writer) {
    return writer->mode == Access::Mode::Write && isOrdinary(problem, *writer) &&
           writer->site < std::min(ticket.site, b.ticket->site) &&
           problem.kernel.blocks[writer->at.block].loop == ir::none;
  });
  if (writers.empty())
    return problem.model.always;
  const ir::Space space = problem.kernel.objects[ticket.object].space;
  const History barriers =
      barriersOrdering(problem, fenceOf(problem.kernel.objects[ticket.object]));
  const Origins first = barriers.at(ticket.at.block, ticket.site);
  const Origins second = barriers.at(b.ticket->at.block, b.ticket->site);
  const auto mayIntervene = [&](const Access *writer) {
    return writer->mode == Access::Mode::Atomic &&
           (space != ir::Space::Local ||
            shareABarrier(first, barriers.at(writer->at.block, writer->site)));
  };
  if (std::ranges::any_of(writers, mayIntervene))
    return problem.pool.truth(false);
  // A barrier for part of the group could order a plain write within the interval.
  const bool hasTeams =
      std::ranges::any_of(problem.model.synchronisations, [&](const Event &event) {
        return event.reach == ir::Scope::Warp && (event.orders.local || event.orders.global);
      });
  const Term together =
      hasTeams ? problem.pool.truth(false) : inOneInterval(problem, a, first, b, second);
  return problem.kernel.uses(ir::Op::GridBarrier) ? together && sameGroup : together || !sameGroup;
}

Term differ(Problem &problem, Drawn &a, Drawn &b) {
  const Ticket &x = *a.ticket;
  const Ticket &y = *b.ticket;
  const Int period = a.value->range.hi - a.value->range.lo + 1;
  if (x.object != y.object || x.countsDown != y.countsDown ||
      problem.distrusted.contains(x.object) || period != b.value->range.hi - b.value->range.lo + 1)
    return problem.model.always;
  const auto agreeOn = [&](const LaunchSpace::Dimensions &ids) {
    Term same = problem.model.always;
    for (const Term id : ids)
      same = same && equal(a.then(id), b.then(id));
    return same;
  };
  const Term sameGroup = agreeOn(problem.space.groupId);
  Term oneCounter = equal(a.then(x.offset), b.then(y.offset)) && a.then(x.at.guard) &&
                    b.then(y.at.guard) && !(sameGroup && agreeOn(problem.space.localId)) &&
                    undisturbed(problem, a, b, sameGroup);
  if (problem.kernel.objects[x.object].space == ir::Space::Local)
    oneCounter = oneCounter && sameGroup;
  // Going round the type from either value, that draw's step is passed before the other is met.
  const Term distance =
      (wrapInto(b.value, b.value->range, a.value->range) - a.value) * (x.countsDown ? -1 : 1);
  const auto clears = [&](Term ahead, Term ownStep, Term otherStep) {
    return ahead >= ownStep && ahead + otherStep <= period;
  };
  return implies(oneCounter, clears(distance, a.then(x.step), b.then(y.step)) ||
                                 clears(-distance, b.then(y.step), a.then(x.step)));
}

} // namespace

bool isDrawnAlone(const Problem &problem, const Ticket &ticket) {
  const ir::Kernel &kernel = problem.kernel;
  // No barrier orders the atomic of a CUDA thread that has exited, and it races with no other.
  const bool mayExit = kernel.language == ir::Language::Cuda;
  if (kernel.uses(ir::Op::PhaseBarrier) ||
      (mayExit && kernel.blocks[ticket.at.block].loop != ir::none))
    return false;
  const History barriers = barriersOrdering(problem, &ir::Spaces::local);
  const Origins own = barriers.at(ticket.at.block, ticket.site);
  return std::ranges::all_of(problem.model.accesses, [&](const Access &other) {
    return other.object != ticket.object || other.site == ticket.site ||
           other.mode == Access::Mode::Read ||
           (!(mayExit && other.mode == Access::Mode::Atomic) &&
            !shareABarrier(own, barriers.at(other.at.block, other.site)));
  });
}

Term ticketsDiffer(Problem &problem, Term first, Term second) {
  std::vector<Term> facts;
  if (!problem.model.tickets.empty())
    for (Drawn &a : ticketsIn(problem.model, first))
      for (Drawn &b : ticketsIn(problem.model, second))
        facts.push_back(differ(problem, a, b));
  return allOf(problem.pool, facts);
}

} // namespace lockstep::prove
