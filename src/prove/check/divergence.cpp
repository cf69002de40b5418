#include "prove/check/divergence.h"

#include "prove/model/history.h"
#include "prove/terms/logic.h"

namespace lockstep::prove {
namespace {

/// Covers every way to miss the event in which threads of one group can differ. Two threads that
/// are in the same iterations give the same value to whatever depends on no local id.
std::vector<Absence> absencesFrom(Problem &problem, const Event &event) {
  std::vector<Absence> absences;
  std::vector<Term> counters;
  Term inIteration = problem.model.always;
  const auto notReaching = [&](const Point &point) {
    if (const Term rest = beyond(point.guard, inIteration); rest->has(trait::localIds))
      absences.push_back({problem.being({point.block, inIteration && !rest, point.facts}, counters),
                          counters.size()});
  };
  for (const ir::LoopId id : loopsAround(problem.kernel, event.at.block)) {
    const LoopModel &loop = problem.model.loops[id];
    notReaching(loop.entry);
    inIteration = loop.entry.guard;
    if (loop.last->has(trait::localIds)) {
      std::vector<Term> about = counters;
      about.push_back(loop.last);
      const Term hasLeft = problem.being({loop.entry.block, inIteration, loop.factsAfter}, about);
      absences.push_back({hasLeft && loop.last < loop.counter, counters.size(), &loop});
    }
    counters.push_back(loop.counter);
  }
  notReaching(event.at);
  return absences;
}

class DivergenceCheck {
public:
  DivergenceCheck(Inquiry &owner, const Event &checked)
      : inquiry_(owner), problem_(owner.problem), event_(checked),
        op_(problem_.kernel[checked.site].op) {
    std::vector<Term> about = event_.values;
    for (const ir::LoopId loop : loopsAround(problem_.kernel, event_.at.block))
      about.push_back(problem_.model.loops[loop].counter);
    here_ = problem_.being(event_.at, about);
    expectsOther_ = here_ && problem_.otherThread();
    if (op_ == ir::Op::Warp)
      expectsOther_ = expectsOther_ && problem_.sameWarp(ir::warpWidth) &&
                      inMask(problem_.alongside(problem_.space.linearId()));
  }

  std::vector<Absence> run() {
    if (op_ == ir::Op::Warp)
      ruleOut(here_ && !inMask(problem_.space.linearId()), event_.values[0]);
    for (const Term value : event_.values)
      if (value->has(trait::localIds))
        ruleOut(expectsOther_ && problem_.alongside(here_) &&
                    !equal(value, problem_.alongside(value)),
                value);
    std::vector<Absence> byExiting;
    for (const Absence &absence : absencesFrom(problem_, event_)) {
      Term missed = expectsOther_ && problem_.alongside(absence.condition);
      if (absence.left != nullptr)
        missed =
            missed && Substitution(absence.left->counter,
                                   problem_.alongside(absence.left->last))(absence.left->stays);
      if (problem_.kernel.language == ir::Language::OpenCL) {
        ruleOut(missed, absence.condition);
      } else if (!inquiry_.impossible(missed)) {
        ruleOutLaterArrival(missed, absence);
        byExiting.push_back(absence);
      }
    }
    return byExiting;
  }

private:
  Term inMask(Term linearId) const {
    const Term mask = event_.values[0];
    if (mask.is(Range::ofUnsigned(ir::warpWidth).hi))
      return problem_.model.always;
    const Term lane = remainder(linearId, ir::warpWidth);
    if (mask.isConstant() && isPowerOfTwo(mask->value + 1))
      return lane < bitLength(mask->value);
    return remainder(quotient(mask, powerOfTwo(lane)), 2) > 0;
  }

  void ruleOut(Term formula, Term decisive) {
    inquiry_.ruleOut({DefectKind::Divergence, {event_.site}, ir::none, culpritIn(decisive)},
                     formula);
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
  ir::Op op_;
  Term here_;
  /// The first thread is at the event, and the second is one that it waits for.
  Term expectsOther_;
};

} // namespace

ExitedThreads checkDivergence(Inquiry &inquiry) {
  ExitedThreads exited;
  for (const Event &event : inquiry.problem.model.synchronisations) {
    if (inquiry.closed(DefectKind::Divergence))
      break;
    if (std::vector<Absence> absences = DivergenceCheck(inquiry, event).run(); !absences.empty())
      exited[event.site] = std::move(absences);
  }
  return exited;
}

} // namespace lockstep::prove
