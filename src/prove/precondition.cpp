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
      : prover(owner), pool(owner.pool), space(owner.space), confirm(confirmer),
        isRealistic(realistic), conditions(simpleConditions(owner.kernel, owner.space)) {}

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
      if (const Term value = pool.constant(bits); variable->has(trait::open))
        values.bind(variable, variable->range.lo < 0
                                  ? wrapInto(value, value->range, variable->range)
                                  : value);
    };
    for (unsigned d = 0; d < 3; ++d) {
      bind(space.block[d], witness.block[d]);
      bind(space.grid[d], witness.grid[d]);
    }
    for (std::size_t i = 0; const ir::Parameter &parameter : prover.kernel.parameters) {
      const auto given = witness.scalars.find(parameter.name);
      bind(space.parameters[i++], given == witness.scalars.end() ? 0 : given->second);
    }
    witnesses.push_back(std::move(values));
  }

  /// The first known witness that a conjunction admits.
  std::optional<std::size_t> admitted(const std::vector<Term> &chosen) {
    for (std::size_t i = 0; i < witnesses.size(); ++i)
      if (std::ranges::all_of(chosen, [&](Term one) { return witnesses[i](one).isTrue(); }))
        return i;
    return std::nullopt;
  }

  bool extend(std::vector<Term> &chosen, std::size_t length) {
    if (proofs >= mostProofs || trialRuns >= mostTrialRuns)
      return false;
    const Term all = allOf(pool, chosen);
    if (!admitted(chosen) && tried.insert(all).second && !isVacuous(all) && proves(all))
      return true;
    const std::optional<std::size_t> witness = admitted(chosen);
    if (!witness || chosen.size() == length || (!chosen.empty() && isVacuous(all)))
      return false;
    for (const Term condition : conditions) {
      if (witnesses[*witness](condition).isTrue())
        continue;
      chosen.push_back(condition);
      if (extend(chosen, length))
        return true;
      chosen.pop_back();
    }
    return false;
  }

  bool proves(Term precondition) {
    ++proofs;
    const Confirm noting = [&](const Suspicion &suspicion, const Candidate &candidate) {
      const bool confirmed = confirm(suspicion, candidate);
      if (confirmed)
        remember(candidate.launch);
      return confirmed;
    };
    try {
      const Outcome outcome = prover.run(precondition, noting);
      if (outcome.timedOut)
        throw OutOfTime();
      return outcome.proved();
    } catch (const InputError &) {
      return false;
    }
  }

  /// A condition that leaves a single thread or an empty loop proves anything.
  bool isVacuous(Term precondition) {
    if (const auto known = vacuous.find(precondition); known != vacuous.end())
      return known->second;
    Term roomy = precondition && space.background() &&
                 space.block[0] * space.block[1] * space.block[2] >= ir::warpWidth;
    if (const Term groups = space.grid[0] * space.grid[1] * space.grid[2]; !groups.is(1))
      roomy = roomy && groups >= 2;
    return vacuous[precondition] = prover.solver.refutesAtOnce(roomy) || !hasRealisticInput(roomy);
  }

  bool hasRealisticInput(Term roomy) {
    ++trialRuns;
    const AccessModel nothing{.always = pool.truth(true)};
    const std::set<ir::ObjectId> noObjects;
    Problem problem(prover.kernel, space, nothing, space.background(), noObjects, prover.solver);
    return tryCandidates(problem, roomy, isRealistic);
  }

  Prover &prover;
  TermPool &pool;
  const LaunchSpace &space;
  const Confirm &confirm;
  const std::function<bool(const Candidate &)> &isRealistic;
  std::vector<Term> conditions;
  std::vector<Substitution> witnesses;
  TermSet tried;
  TermMap<bool> vacuous;
  unsigned proofs = 0;
  unsigned trialRuns = 0;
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
