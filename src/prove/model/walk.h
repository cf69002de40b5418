#pragma once

#include "ir/kernel.h"
#include "prove/model/access_model.h"
#include "prove/model/launch_space.h"
#include "prove/model/plan.h"

#include <set>
#include <string>
#include <vector>

namespace lockstep::prove {

/// A value of the kernel. A truth value is a formula. Any other is an integer that is congruent to
/// its bits, so it is the signed or the unsigned value itself whenever `range` fits that type.
struct Value {
  Term term;
  /// Holds wherever the value is used; may say more than the term does.
  Range range;
  /// For a pointer: the object's number, and then `term` is the exact offset in bytes.
  Term object;

  [[nodiscard]] static Value of(Term term) { return {term, term->range}; }
};

/// What is worked out from the kernel once, for all attempts at a model.
struct KernelFacts {
  explicit KernelFacts(const ir::Kernel &kernel);

  std::vector<bool> feedsAddress;
  std::vector<bool> feedsDecision;
  std::vector<bool> usedAsSigned;
  /// By block: an earlier one that threads come to exactly when they come here, or else none.
  std::vector<ir::BlockId> reachedWith;
};

/// The state of one pass over a kernel, shared by the parts that translate it.
struct Walk {
  Walk(TermPool &terms, const ir::Kernel &walked, const KernelFacts &analysed,
       const LaunchSpace &launches, Plan &hopes);

  [[nodiscard]] const Value &operand(ir::ValueId user, std::size_t index) const {
    return values[kernel[user].operands[index]];
  }

  /// From here on, `fact` is known of a thread that came this way.
  void learn(Term fact, Term subject);
  void addFacts(std::vector<Fact> facts);

  /// A value that is some function of `arguments` and of the given ids and counters alone.
  [[nodiscard]] Term functionOf(Symbol symbol, Traits inputs, std::vector<Term> arguments = {});
  /// A value of an instruction's type that may differ for each thread and iteration.
  [[nodiscard]] Term arbitrary(ir::ValueId site, const Range &range);

  /// The value as a signed or unsigned integer. Rather than spell out a wrap, this may hope that
  /// there is none.
  [[nodiscard]] Value view(Value value, unsigned bits, bool isSigned, Site site);
  /// Narrows the value's range by a hypothesis, unless that hope has been given up.
  void hopeFor(Value &value, const Range &range, Site site, bool aboutWideWrap = false);

  [[nodiscard]] Term objectTerm(ir::ObjectId object) const { return pool.constant(object); }
  [[nodiscard]] std::set<ir::ObjectId> targetsOf(Term object) const;

  TermPool &pool;
  const ir::Kernel &kernel;
  const KernelFacts &analysis;
  const LaunchSpace &space;
  Plan &plan;

  AccessModel model;
  std::vector<Value> values;
  Point at;
  /// Of the loops around the current point, outermost first.
  std::vector<Term> counters;
  /// What each pointer carried round a loop may point to.
  std::map<const Symbol *, std::set<ir::ObjectId>> carriedTargets;
};

} // namespace lockstep::prove
