#pragma once

#include "prove/check/problem.h"
#include "prove/prover.h"

#include <map>
#include <set>
#include <string>
#include <tuple>

namespace lockstep::prove {

/// Where the checks put their questions, and collect what comes of them.
class Inquiry {
public:
  /// `witnessed` is what a witness must satisfy beyond its own question. With no `confirmer`,
  /// the first question left open ends the inquiry. No question gets more than `most` effort.
  Inquiry(Problem &asked, const Checks &wanted, Outcome &result, Term witnessed,
          const Confirm *confirmer, Effort most);

  [[nodiscard]] bool impossible(Term formula, Effort effort = Effort::Full);
  /// Proves that the formula, which describes a defect, is impossible, or else looks for a witness.
  /// Returns true for a proof.
  bool ruleOut(Suspicion suspicion, Term formula);
  /// Looks for a run in which the formula is true and the simulator sees a defect.
  bool witness(const Suspicion &suspicion, Term formula);
  /// Records something that no proof can settle, unless it is unreachable.
  void distrust(Suspicion suspicion, const Point &at);
  /// There is no use in asking more about this kind of defect.
  [[nodiscard]] bool closed(DefectKind kind) const;
  /// Nor about these instructions, since each is in an unsettled question already.
  [[nodiscard]] bool closed(DefectKind kind, ir::ObjectId object,
                            std::span<const ir::ValueId> sites) const;

  [[nodiscard]] Term witnessed() const { return forWitness_; }

  void assume(std::string assumption);
  void note(std::string text);

  Problem &problem;
  const Checks &checks;
  Outcome &outcome;
  /// Nothing more is asked once a question is left open, or a defect is seen.
  bool endsAtFailure;
  /// A question that a sample shows to be open gets no other witness.
  bool glances = false;
  /// No kind of defect is ever closed, and a question with a witness counts as unsettled too.
  bool listsAll = false;
  /// The first formula that was not ruled out.
  Term firstOpen;

  bool isOpenForSmallSizes = false;

private:
  [[nodiscard]] Answer decide(Term formula, Effort effort);
  [[nodiscard]] bool isTooHardForNow(Term formula) const;
  void record(Suspicion suspicion);
  bool confirms(const Suspicion &suspicion, const Candidate &candidate);
  bool runBlind(const Suspicion &suspicion);

  Term forWitness_;
  const Confirm *confirm_;
  Effort most_;
  bool ranBlind_ = false;
  std::set<DefectKind> confirmed_;
  std::map<DefectKind, unsigned> failures_;
  std::set<std::tuple<DefectKind, ir::ObjectId, ir::ValueId>> suspects_;
};

/// The instruction behind the unknown value that most likely keeps a question about a term open.
[[nodiscard]] ir::ValueId culpritIn(Term term);

/// The line and column in the user's own source, or zeros.
[[nodiscard]] std::pair<std::uint32_t, std::uint32_t> placeOf(const ir::Kernel &kernel,
                                                              ir::LocationId at);

/// "line 12": where an instruction is, in the user's own source.
[[nodiscard]] std::string lineOf(const ir::Kernel &kernel, ir::ValueId site);

} // namespace lockstep::prove
