#pragma once

#include "prove/model/recurrence.h"
#include "prove/model/walk.h"

#include <optional>
#include <span>
#include <vector>

namespace lockstep::prove {

/// The values that a loop carries from one iteration to the next: the phis of its header.
class LoopVariables {
public:
  /// The walk is at the loop's entry, with the loop's counter as its innermost.
  LoopVariables(Walk &state, const ir::Block &header, std::span<const Value> firstValues);

  [[nodiscard]] bool worthSolving() const;
  /// Gives each phi its value in the iteration that the counter names.
  void enter();
  /// The walk is at the back edge. Guesses closed forms for the next `enter`.
  void guessFrom(std::span<const Value> nextValues);
  /// The walk is at the back edge. Checks what `enter` claimed, and tells the plan where it was
  /// wrong. Returns what is known at the header.
  [[nodiscard]] std::vector<Fact> confirm(std::span<const Value> nextValues);

  /// What is known at the header of a loop that never goes round.
  [[nodiscard]] std::vector<Fact> keepFirstValues() const;

private:
  /// An integer. A pointer makes two: its offset and its object.
  struct Variable {
    ir::ValueId phi = 0;
    bool isObject = false;
    /// Zero for the parts of a pointer.
    unsigned bits = 0;
    bool isSigned = false;
    Value first;
    /// The value as an unknown function of whatever it depends on.
    Term unsolved;
    std::optional<Recurrence> recurrence;
  };

  [[nodiscard]] static Site siteOf(const Variable &variable, std::uint8_t slot);
  [[nodiscard]] static Range typeOf(const Variable &variable);
  [[nodiscard]] static Value partOf(const Variable &variable, const Value &value);
  [[nodiscard]] Value typed(const Variable &variable, const Value &value, std::uint8_t slot);
  [[nodiscard]] Value currentValue(const Variable &variable) const;
  void confirmUnsolved(const Variable &variable, const Value &next, std::vector<Fact> &facts);
  void inferInvariants(const Variable &variable, const Value &next, std::vector<Fact> &facts);

  void inferGuardedForm(const Variable &variable, Term next, Substitution &afterIteration,
                        std::vector<Fact> &facts);

  Walk &walk_;
  ir::ValueId firstPhi_;
  Term counter_;
  std::vector<Variable> variables_;
};

} // namespace lockstep::prove
