#include "prove/check/divergence.h"

#include "frontend/builtins/notes.h"
#include "prove/model/history.h"
#include "prove/model/lanes.h"
#include "prove/terms/logic.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

/// A thread at an event, and a second one that it waits for.
class Attendance {
public:
  Attendance(Problem &asked, const Event &awaited)
      : other(awaited.reach == ir::Scope::Device ? asked.inStep : asked.alongside), problem_(asked),
        event_(awaited),
        differing_(awaited.reach == ir::Scope::Device ? trait::ids : trait::localIds) {
    std::vector<Term> about = event_.values;
    for (const ir::LoopId loop : loopsAround(problem_.kernel, event_.at.block))
      about.push_back(problem_.model.loops[loop].counter);
    here = problem_.being(event_.at, about);
    expectsOther =
        here && (event_.reach == ir::Scope::Device ? problem_.anyOther() : problem_.otherThread());
    if (event_.reach == ir::Scope::Warp)
      expectsOther = expectsOther && problem_.sameTeam(event_.team) &&
                     inMask(other(problem_.space.linearId()));
  }

  [[nodiscard]] Term inMask(Term linearId) const {
    return problem_.kernel[event_.site].op == ir::Op::Warp
               ? laneIsIn(event_.values[0], remainder(linearId, ir::warpWidth))
               : problem_.model.always;
  }

  /// Covers every way to miss the event in which the threads can differ. Two that are in the same
  /// iterations give the same value to whatever depends on no id that tells them apart.
  [[nodiscard]] std::vector<Absence> absences() const {
    std::vector<Absence> found;
    std::vector<Term> about = event_.values;
    std::size_t depth = 0;
    Term inIteration = problem_.model.always;
    const auto notReaching = [&](const Point &point) {
      if (const Term rest = beyond(point.guard, inIteration); rest->has(differing_))
        found.push_back(
            {problem_.being({point.block, inIteration && !rest, point.facts}, about), depth});
    };
    for (const ir::LoopId id : loopsAround(problem_.kernel, event_.at.block)) {
      const LoopModel &loop = problem_.model.loops[id];
      notReaching(loop.entry);
      inIteration = loop.entry.guard;
      if (loop.last->has(differing_)) {
        std::vector<Term> andLast = about;
        andLast.push_back(loop.last);
        const Term hasLeft =
            problem_.being({loop.entry.block, inIteration, loop.factsAfter}, andLast);
        found.push_back({hasLeft && loop.last < loop.counter, depth, &loop});
      }
      about.push_back(loop.counter);
      ++depth;
    }
    notReaching(event_.at);
    return found;
  }

  [[nodiscard]] Term missedBy(const Absence &absence) {
    const Term missed = expectsOther && other(absence.condition);
    const LoopModel *left = absence.left;
    return left == nullptr ? missed
                           : missed && Substitution(left->counter, other(left->last))(left->stays);
  }

  Substitution &other;
  Term here;
  Term expectsOther;

private:
  Problem &problem_;
  const Event &event_;
  Traits differing_;
};

class DivergenceCheck {
public:
  DivergenceCheck(Inquiry &owner, const Event &checked)
      : inquiry_(owner), problem_(owner.problem), event_(checked), threads_(problem_, checked) {}

  std::vector<Absence> run() {
    if (!event_.values.empty())
      ruleOut(threads_.here && !threads_.inMask(problem_.space.linearId()), event_.values[0]);
    for (const Term value : event_.values)
      if (value->has(trait::localIds))
        ruleOut(threads_.expectsOther && threads_.other(threads_.here) &&
                    !equal(value, threads_.other(value)),
                value);
    if (problem_.kernel[event_.site].op == ir::Op::NamedBarrier)
      checkTeamHasItsId();
    if (frontend::needsEveryLane(problem_.kernel[event_.site]))
      checkWarpIsWhole();
    std::vector<Absence> byExiting;
    for (const Absence &absence : threads_.absences()) {
      const Term missed = threads_.missedBy(absence);
      if (!event_.excusesExited) {
        ruleOut(missed, absence.condition);
      } else if (!inquiry_.impossible(missed)) {
        ruleOutLaterArrival(missed, absence);
        byExiting.push_back(absence);
      }
    }
    return byExiting;
  }

private:
  void ruleOut(Term formula, Term decisive) {
    inquiry_.ruleOut({DefectKind::Divergence, {event_.site}, ir::none, culpritIn(decisive)},
                     formula);
  }

  void checkWarpIsWhole() {
    const Term threads = problem_.space.groupSize();
    const Term isShort =
        threads_.here &&
        (quotient(problem_.space.linearId(), ir::warpWidth) + 1) * ir::warpWidth > threads;
    if (threads.isConstant())
      ruleOut(isShort, threads);
    else if (!problem_.solver.refutesAtOnce(isShort))
      inquiry_.assume("each warp that makes a matrix instruction has 32 threads");
  }

  /// A named barrier counts whoever comes, so a team must be whole and alone in using its id.
  /// The barrier of `__syncthreads` has id 0.
  void checkTeamHasItsId() {
    const Term id = event_.values[0];
    const Term team = event_.team;
    if (!team.exists())
      return;
    ruleOut(threads_.here &&
                (quotient(problem_.space.linearId(), team) + 1) * team > problem_.space.groupSize(),
            id);
    for (const Event &other : problem_.model.synchronisations) {
      const ir::Op op = problem_.kernel[other.site].op;
      if (op == ir::Op::NamedBarrier)
        ruleOut(threads_.here && problem_.inGroup(problem_.being(other.at, other.values)) &&
                    equal(id, problem_.inGroup(other.values[0])) &&
                    (other.team == team ? !problem_.sameTeam(team) : problem_.model.always),
                id);
      else if (other.reach >= ir::Scope::Group)
        ruleOut(threads_.here && zero(id), id);
    }
  }

  /// In CUDA a thread may stay away if it exits before it waits anywhere else.
  void ruleOutLaterArrival(Term missed, const Absence &absence) {
    for (const Event &other : problem_.model.synchronisations) {
      const Term later =
          problem_.precedes({event_.site, event_.at.block}, problem_.itself,
                            {other.site, other.at.block}, problem_.inGroup, absence.depth);
      if (!later.isFalse())
        ruleOut(missed && later && problem_.inGroup(problem_.being(other.at, {later})),
                absence.condition);
    }
  }

  Inquiry &inquiry_;
  Problem &problem_;
  const Event &event_;
  Attendance threads_;
};

/// A group that ends must have waited for each of its copies. The suspicion names what is written.
void checkCopiesEnd(Inquiry &inquiry) {
  Problem &problem = inquiry.problem;
  if (!problem.kernel.uses(ir::Op::AsyncCopy))
    return;
  const History copies = History::ofPendingCopies(problem.kernel, problem.model);
  for (const Point &end : problem.model.returns)
    for (const Origin &pending : copies.at(end.block, ir::none)) {
      const auto write = std::ranges::find(problem.model.accesses, pending.site, &Access::site);
      inquiry.ruleOut(
          {DefectKind::Divergence,
           {pending.site},
           write == problem.model.accesses.end() ? unknownObject : write->object,
           culpritIn(pending.condition)},
          problem.being({end.block, end.guard && pending.condition, end.facts}, pending.iteration));
    }
}

} // namespace

ExitedThreads checkDivergence(Inquiry &inquiry) {
  ExitedThreads exited;
  for (const Event &event : inquiry.problem.model.synchronisations) {
    if (inquiry.closed(DefectKind::Divergence))
      break;
    if (event.isConverged)
      continue;
    if (std::vector<Absence> absences = DivergenceCheck(inquiry, event).run(); !absences.empty())
      exited[event.site] = std::move(absences);
  }
  checkCopiesEnd(inquiry);
  return exited;
}

bool isAttendedByAll(Problem &problem, const Event &event) {
  Attendance threads(problem, event);
  return event.isConverged || std::ranges::all_of(threads.absences(), [&](const Absence &absence) {
           return problem.solver.refutes(threads.missedBy(absence), Effort::Brief);
         });
}

} // namespace lockstep::prove
