#include "prove/precondition.h"

#include "prove/attempts.h"
#include "prove/check/candidates.h"
#include "prove/simple_conditions.h"
#include "prove/terms/logic.h"
#include "prove/terms/print.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr std::size_t mostConditionsJoined = 3;
constexpr unsigned mostProofs = 48;
constexpr unsigned mostTrialRuns = 96;

/// Each failed proof gives a witness, and a conjunction is tried only if it excludes them all.
class PreconditionSearch {
public:
  PreconditionSearch(Prover &owner, const Confirm &confirmer,
                     const std::function<bool(const Candidate &)> &realistic)
      : prover_(owner), pool_(owner.pool), space_(owner.space), confirm_(confirmer),
        isRealistic_(realistic), conditions_(simpleConditions(owner.kernel, owner.space)) {}

  std::optional<std::vector<Term>> run(const launch::Launch &witness) {
    remember(witness);
    for (std::size_t length = 1; length <= mostConditionsJoined; ++length)
      if (std::vector<Term> chosen; extend(chosen, length))
        return chosen;
    return std::nullopt;
  }

private:
  void remember(const launch::Launch &witness) {
    Substitution values;
    const auto bind = [&](Term variable, Int bits) {
      if (const Term value = pool_.constant(bits); variable->has(trait::open))
        values.bind(variable, variable->range.lo < 0
                                  ? wrapInto(value, value->range, variable->range)
                                  : value);
    };
    for (unsigned d = 0; d < 3; ++d) {
      bind(space_.block[d], witness.block[d]);
      bind(space_.grid[d], witness.grid[d]);
    }
    for (std::size_t i = 0; const ir::Parameter &parameter : prover_.kernel.parameters) {
      const auto given = witness.scalars.find(parameter.name);
      bind(space_.parameters[i++], given == witness.scalars.end() ? 0 : given->second);
    }
    witnesses_.push_back(std::move(values));
  }

  /// The first known witness that a conjunction admits.
  std::optional<std::size_t> admitted(const std::vector<Term> &chosen) {
    for (std::size_t i = 0; i < witnesses_.size(); ++i)
      if (std::ranges::all_of(chosen, [&](Term one) { return witnesses_[i](one).isTrue(); }))
        return i;
    return std::nullopt;
  }

  bool extend(std::vector<Term> &chosen, std::size_t length) {
    if (proofs_ >= mostProofs || trialRuns_ >= mostTrialRuns)
      return false;
    const Term all = allOf(pool_, chosen);
    if (!admitted(chosen) && tried_.insert(all).second && !isVacuous(all) && proves(all))
      return true;
    const std::optional<std::size_t> witness = admitted(chosen);
    if (!witness || chosen.size() == length || (!chosen.empty() && isVacuous(all)))
      return false;
    for (const Term condition : conditions_) {
      if (witnesses_[*witness](condition).isTrue())
        continue;
      chosen.push_back(condition);
      if (extend(chosen, length))
        return true;
      chosen.pop_back();
    }
    return false;
  }

  bool proves(Term precondition) {
    ++proofs_;
    const Confirm noting = [&](const Suspicion &suspicion, const Candidate &candidate) {
      const bool confirmed = confirm_(suspicion, candidate);
      if (confirmed)
        remember(candidate.launch);
      return confirmed;
    };
    try {
      const Outcome outcome = prover_.run(precondition, noting);
      if (outcome.timedOut)
        throw OutOfTime();
      return outcome.proved();
    } catch (const InputError &) {
      return false;
    }
  }

  /// A condition that leaves a single thread or an empty loop proves anything.
  bool isVacuous(Term precondition) {
    if (const auto known = vacuous_.find(precondition); known != vacuous_.end())
      return known->second;
    Term roomy = precondition && space_.background() &&
                 space_.block[0] * space_.block[1] * space_.block[2] >= ir::warpWidth;
    if (const Term groups = space_.grid[0] * space_.grid[1] * space_.grid[2]; !groups.is(1))
      roomy = roomy && groups >= 2;
    return vacuous_[precondition] =
               prover_.solver.refutesAtOnce(roomy) || !hasRealisticInput(roomy);
  }

  bool hasRealisticInput(Term roomy) {
    ++trialRuns_;
    const AccessModel nothing{.always = pool_.truth(true)};
    const std::set<ir::ObjectId> noObjects;
    Problem problem(prover_.kernel, space_, nothing, space_.background(), noObjects,
                    prover_.solver);
    return tryCandidates(problem, roomy, isRealistic_);
  }

  Prover &prover_;
  TermPool &pool_;
  const LaunchSpace &space_;
  const Confirm &confirm_;
  const std::function<bool(const Candidate &)> &isRealistic_;
  std::vector<Term> conditions_;
  std::vector<Substitution> witnesses_;
  TermSet tried_;
  TermMap<bool> vacuous_;
  unsigned proofs_ = 0;
  unsigned trialRuns_ = 0;
};

} // namespace

std::optional<std::string>
findPrecondition(const ir::Kernel &kernel, const Request &request, const launch::Launch &witness,
                 const Confirm &confirm,
                 const std::function<bool(const Candidate &)> &isRealistic) {
  Prover prover(kernel, request);
  try {
    const auto chosen = PreconditionSearch(prover, confirm, isRealistic).run(witness);
    if (!chosen)
      return std::nullopt;
    std::vector<std::string> parts;
    for (const Term condition : *chosen)
      for (const Term part : conjunctsOf(condition))
        parts.push_back(toString(part));
    return join(parts, " && ");
  } catch (const OutOfTime &) {
    return std::nullopt;
  }
}

} // namespace lockstep::prove
