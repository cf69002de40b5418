#include "prove/check/inquiry.h"

#include "prove/check/candidates.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <format>
#include <utility>

namespace lockstep::prove {
namespace {

/// A kernel with this many unsettled questions of a kind seldom yields a witness to the next.
constexpr unsigned mostFailures = 5;

void addOnce(std::vector<std::string> &lines, std::string line) {
  if (!std::ranges::contains(lines, line))
    lines.push_back(std::move(line));
}

} // namespace

Inquiry::Inquiry(Problem &asked, const Checks &wanted, Outcome &result, Term witnessed,
                 const Confirm *confirmer, Effort most)
    : problem(asked), checks(wanted), outcome(result), endsAtFailure(confirmer == nullptr),
      forWitness_(witnessed), confirm_(confirmer), most_(most) {}

bool Inquiry::impossible(Term formula, Effort effort) {
  return decide(formula, effort) == Answer::Unsatisfiable;
}

/// Such a question mostly lacks a precondition.
bool Inquiry::isTooHardForNow(Term formula) const {
  return (glances || most_ < Effort::Full) && problem.solver.keepsProducts(formula);
}

Answer Inquiry::decide(Term formula, Effort effort) {
  if (isTooHardForNow(formula))
    effort = std::min(effort, Effort::Brief);
  return problem.solver.decide(formula, std::min(effort, most_));
}

bool Inquiry::ruleOut(Suspicion suspicion, Term formula) {
  if (closed(suspicion.kind, suspicion.object, suspicion.sites))
    return formula.isFalse();

  bool hasModel = false;
  if (confirm_ != nullptr && problem.solver.decide(formula, Effort::Cheap) == Answer::Unknown) {
    const bool seen = trySamples(problem, formula && forWitness_, [&](const Candidate &candidate) {
      hasModel = isOpenForSmallSizes = true;
      return confirms(suspicion, candidate);
    });
    if (seen || (!glances && runBlind(suspicion)))
      return false;
  }
  if (!hasModel && impossible(formula))
    return true;
  if (outcome.unsettled.empty())
    firstOpen = formula;
  if (!(glances && hasModel) && !isTooHardForNow(formula) &&
      (witness(suspicion, formula) || runBlind(suspicion)))
    return false;
  if (confirm_ != nullptr && !hasModel && decide(formula, Effort::Full) == Answer::Unknown)
    suspicion.cause = Suspicion::Cause::SolverGaveUp;
  record(std::move(suspicion));
  return false;
}

bool Inquiry::witness(const Suspicion &suspicion, Term formula) {
  return confirm_ != nullptr && !confirmed_.contains(suspicion.kind) &&
         tryCandidates(problem, formula && forWitness_,
                       [&](const Candidate &candidate) { return confirms(suspicion, candidate); });
}

bool Inquiry::confirms(const Suspicion &suspicion, const Candidate &candidate) {
  if (!(*confirm_)(suspicion, candidate))
    return false;
  outcome.refuted = true;
  if (listsAll) {
    record(suspicion);
    outcome.unsettled.back().cause = Suspicion::Cause::Hidden;
  } else {
    confirmed_.insert(suspicion.kind);
  }
  return true;
}

/// Many defects show on almost any input, which costs less to try than a hard question does.
bool Inquiry::runBlind(const Suspicion &suspicion) {
  if (confirm_ == nullptr || listsAll || std::exchange(ranBlind_, true))
    return false;
  const Term twoGroups = problem.otherGroup();
  return witness(suspicion, problem.background && problem.anywhere(problem.background) &&
                                (twoGroups.isFalse() ? problem.model.always : twoGroups));
}

void Inquiry::distrust(Suspicion suspicion, const Point &at) {
  suspicion.cause = Suspicion::Cause::NotModelled;
  if (!problem.solver.refutesQuickly(problem.being(at, {})))
    record(std::move(suspicion));
}

void Inquiry::record(Suspicion suspicion) {
  if (suspicion.cause != Suspicion::Cause::NotModelled) {
    ++failures_[suspicion.kind];
    for (const ir::ValueId site : suspicion.sites)
      suspects_.emplace(suspicion.kind, suspicion.object, site);
  }
  outcome.unsettled.push_back(std::move(suspicion));
}

bool Inquiry::closed(DefectKind kind, ir::ObjectId object,
                     std::span<const ir::ValueId> sites) const {
  if (!listsAll || sites.empty())
    return closed(kind);
  return std::ranges::all_of(
      sites, [&](ir::ValueId site) { return suspects_.contains({kind, object, site}); });
}

bool Inquiry::closed(DefectKind kind) const {
  if (listsAll)
    return false;
  if (endsAtFailure)
    return confirm_ == nullptr ? !outcome.proved() : outcome.refuted || !failures_.empty();
  const auto failed = failures_.find(kind);
  return confirmed_.contains(kind) ||
         (failed != failures_.end() && failed->second >= (outcome.refuted ? 1 : mostFailures));
}

void Inquiry::assume(std::string assumption) {
  addOnce(outcome.assumptions, std::move(assumption));
}
void Inquiry::note(std::string text) { addOnce(outcome.notes, std::move(text)); }

std::pair<std::uint32_t, std::uint32_t> placeOf(const ir::Kernel &kernel, ir::LocationId at) {
  while (at != ir::none && kernel.locations[at].inSystemHeader)
    at = kernel.locations[at].caller;
  if (at == ir::none)
    return {};
  return {kernel.locations[at].line, kernel.locations[at].column};
}

std::string lineOf(const ir::Kernel &kernel, ir::ValueId site) {
  const std::uint32_t line = placeOf(kernel, kernel[site].location).first;
  return line == 0 ? "an unknown line" : std::format("line {}", line);
}

ir::ValueId culpritIn(Term term) {
  // Outer values come last, and one that differs between threads matters most.
  Term found;
  TermSet seen;
  visitParts(term, seen, [&](Term part) {
    if (part->kind == Kind::Apply && part->symbol->source &&
        (!found.exists() || part->has(trait::ids) || !found->has(trait::ids)))
      found = part;
  });
  return found.exists() ? *found->symbol->source : ir::none;
}

} // namespace lockstep::prove
