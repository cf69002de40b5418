#pragma once

#include "ir/kernel.h"
#include "prove/model/access_model.h"
#include "prove/model/launch_space.h"
#include "prove/model/memory.h"
#include "prove/model/plan.h"
#include "prove/model/value.h"

#include <set>
#include <string>
#include <vector>

namespace lockstep::prove {

/// What is worked out from the kernel once, for all attempts at a model.
struct KernelFacts {
  explicit KernelFacts(const ir::Kernel &kernel);

  std::vector<bool> feedsAddress;
  std::vector<bool> feedsLoopBound;
  std::vector<bool> isIndex;
  std::vector<bool> feedsDecision;
  std::vector<bool> feedsAssertion;
  std::vector<bool> feedsMask;
  std::vector<bool> usedAsSigned;
  /// Arithmetic in an option's precondition, which is read as mathematics and never wraps.
  std::vector<bool> isExact;
  std::size_t atomics = 0;
  /// The kernel has assertions or invariants, whose proofs need facts that others do not.
  bool hasClaims = false;
  bool handsOff = false;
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

  /// The ids and the enclosing loops' counters that have any of these traits.
  [[nodiscard]] std::vector<Term> variablesWith(Traits inputs) const;
  /// A value that is some function of the given ids and counters alone.
  [[nodiscard]] Term functionOf(Symbol symbol, Traits inputs);
  /// A value of an instruction's type that may differ for each thread and iteration.
  [[nodiscard]] Term arbitrary(ir::ValueId site, const Range &range);

  /// The value as a signed or unsigned integer. Rather than spell out a wrap, this may hope that
  /// there is none.
  [[nodiscard]] Value view(Value value, unsigned bits, bool isSigned, Site site);
  [[nodiscard]] Term unsignedOperand(ir::ValueId user, std::uint8_t index) {
    return view(operand(user, index), 32, false, {user, index}).term;
  }
  /// Narrows the value's range by a hypothesis, unless that hope has been given up.
  void hopeFor(Value &value, const Range &range, Site site,
               Hypothesis::Topic topic = Hypothesis::Topic::Range);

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
  /// As in Access, where the current block has said.
  Term landed;
  Memory memory{*this};
  /// Restates a term for the other thread of an annotation.
  Substitution other;
  /// Of the loops around the current point, outermost first.
  std::vector<Term> counters;
  /// What each pointer carried round a loop may point to.
  std::map<const Symbol *, std::set<ir::ObjectId>> carriedTargets;
};

} // namespace lockstep::prove
