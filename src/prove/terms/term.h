#pragma once

#include "prove/terms/range.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace lockstep::prove {

struct Node;
class TermPool;

/// An expression over unbounded integers, or a formula. Equal terms are the same node, so `==`
/// compares structure; `equal` makes the formula.
class Term {
public:
  Term() = default;
  explicit Term(const Node *target) : node_(target) {}

  const Node *operator->() const { return node_; }
  [[nodiscard]] bool exists() const { return node_ != nullptr; }
  friend bool operator==(Term, Term) = default;

  [[nodiscard]] TermPool &pool() const;
  [[nodiscard]] bool isConstant() const;
  [[nodiscard]] bool is(Int value) const;
  [[nodiscard]] bool isTrue() const;
  [[nodiscard]] bool isFalse() const;

private:
  const Node *node_ = nullptr;
};

/// What a term is made from, as a set of bits.
using Traits = std::uint64_t;
namespace trait {
inline constexpr unsigned maxLoopDepth = 32;
[[nodiscard]] constexpr Traits localId(unsigned dimension) { return Traits{1} << dimension; }
[[nodiscard]] constexpr Traits groupId(unsigned dimension) { return Traits{8} << dimension; }
/// The iteration number of the enclosing loop at this depth, counted from 0.
[[nodiscard]] constexpr Traits counter(std::size_t depth) { return Traits{64} << depth; }
inline constexpr Traits localIds = 7;
inline constexpr Traits groupIds = 7 << 3;
inline constexpr Traits ids = localIds | groupIds;
inline constexpr Traits counters = counter(maxLoopDepth) - counter(0);
/// A scalar argument or launch size that the user left open.
inline constexpr Traits open = Traits{1} << 40;
/// Memory contents, or a value that is not modelled.
inline constexpr Traits data = Traits{1} << 41;
inline constexpr Traits inputs = ids | counters | open | data;
/// A loop's variable or trip count that has no closed form.
inline constexpr Traits unsolved = Traits{1} << 42;
inline constexpr Traits nonlinear = Traits{1} << 43;
inline constexpr Traits power = Traits{1} << 44;
inline constexpr Traits bitwise = Traits{1} << 45;
/// Anything but a sum of products of variables.
inline constexpr Traits compound = Traits{1} << 46;
/// A variable of the second of two threads.
inline constexpr Traits twin = Traits{1} << 47;
/// An annotation's choice of an earlier access.
inline constexpr Traits pick = Traits{1} << 48;
inline constexpr Traits all = ~Traits{0};
} // namespace trait

/// An uninterpreted function or, with no arguments, a variable. Its name identifies it.
struct Symbol {
  enum class Role : std::uint8_t {
    Other,
    Id,
    Counter,
    Parameter,
    Size,
    Memory,
    Address,
    Distinct,
    Ascending,

    HighDigit
  };

  std::string name;
  Range range;
  Traits traits = 0;
  Role role = Role::Other;
  /// Memory: the object read, at the byte offset that is the first argument.
  std::uint32_t object = 0;
  std::uint8_t bytes = 0;
  /// An instruction that gives such a value, for telling the user what a proof stumbled on.
  std::optional<std::uint32_t> source;
};

enum class Kind : std::uint8_t {
  Constant,
  Sum,
  Product, ///< Of two or more of the atoms below, in order.
  Apply,
  Quotient,   ///< Rounded down. For these two a divisor below 1 has no meaning: guard the use.
  Remainder,  ///< Never negative.
  PowerOfTwo, ///< The exponent is clamped to [0, 64].
  BitAnd,     ///< In two's complement of unlimited width.
  Choice,     ///< Condition, then, else.
  // Formulas, with negations pushed to the leaves. An empty And is true, an empty Or false.
  NonNegative,
  Zero,
  NonZero,
  And,
  Or,
};

struct Node {
  Kind kind = Kind::Constant;
  /// Constant: its value. Sum: the constant part.
  Int value = 0;
  std::vector<Term> operands;
  /// Sum: one for each operand.
  std::vector<Int> coefficients;
  const Symbol *symbol = nullptr;

  /// Rises in order of creation, which makes every ordering of terms repeatable.
  std::uint32_t id = 0;
  Traits traits = 0;
  /// Holds in every context.
  Range range;
  std::size_t hash = 0;
  TermPool *pool = nullptr;
  mutable Term negation;
  /// Product: what is left without each operand, once that has been asked for.
  mutable std::vector<Term> cofactors;
  /// The last range worked out under some facts, and the `TermPool::newEpoch` that stands for them.
  mutable Range rangeInEpoch;
  mutable std::uint64_t epoch = 0;

  [[nodiscard]] bool isFormula() const { return kind >= Kind::NonNegative; }
  [[nodiscard]] bool isVariable() const { return kind == Kind::Apply && operands.empty(); }
  [[nodiscard]] bool has(Traits any) const { return (traits & any) != 0; }
};

inline TermPool &Term::pool() const { return *node_->pool; }
inline bool Term::isConstant() const { return node_->kind == Kind::Constant; }
inline bool Term::is(Int value) const { return isConstant() && node_->value == value; }
inline bool Term::isTrue() const { return node_->kind == Kind::And && node_->operands.empty(); }
inline bool Term::isFalse() const { return node_->kind == Kind::Or && node_->operands.empty(); }

struct OlderTerm {
  bool operator()(Term a, Term b) const { return a->id < b->id; }
};
struct TermHash {
  std::size_t operator()(Term term) const noexcept { return term->id; }
};
template <typename Value>
using TermMap = std::unordered_map<Term, Value, TermHash>;
using TermSet = std::unordered_set<Term, TermHash>;

/// The range of an integer term, given the ranges of its operands.
[[nodiscard]] Range rangeFromOperands(const Node &node, const std::function<Range(Term)> &rangeOf);

/// Calls `visit` once on each part of a term that is not yet in `seen`, operands first.
void visitParts(Term term, TermSet &seen, const std::function<void(Term)> &visit);
[[nodiscard]] bool hasPart(Term term, const std::function<bool(Term)> &fits);
[[nodiscard]] bool mentions(Term term, Term part);

/// A variable like this one, but distinct from it.
[[nodiscard]] Term twinOf(Term variable);

/// Knows more about values than their terms alone say.
class RangeOracle {
public:
  virtual ~RangeOracle() = default;
  [[nodiscard]] virtual Range rangeOf(Term term) = 0;
};

/// Owns terms. Make them with the functions of arithmetic.h, bits.h and logic.h, which simplify.
class TermPool {
public:
  /// While this lives, new terms are simplified with an oracle's knowledge, or with none.
  class Knowing {
  public:
    Knowing(TermPool &terms, RangeOracle *oracle);
    Knowing(const Knowing &) = delete;
    Knowing &operator=(const Knowing &) = delete;
    ~Knowing() { pool_.oracle_ = previous_; }

  private:
    TermPool &pool_;
    RangeOracle *previous_;
  };

  TermPool();
  TermPool(const TermPool &) = delete;
  TermPool &operator=(const TermPool &) = delete;

  [[nodiscard]] Term constant(Int value);
  [[nodiscard]] Term truth(bool value) const { return value ? trueTerm_ : falseTerm_; }
  [[nodiscard]] Term apply(Symbol symbol, std::vector<Term> arguments = {});
  /// Adds a node as it stands.
  [[nodiscard]] Term intern(Node node);
  [[nodiscard]] Range rangeOf(Term term) const;

  /// Factors of products as the kernel wrote them, before they were multiplied out.
  [[nodiscard]] const std::vector<Term> &multipliers() const { return seenMultipliers_; }
  void noteMultiplier(Term factor);

  [[nodiscard]] std::uint64_t newEpoch() { return ++epochs_; }

  /// Steps of reasoning so far. Unlike time, this is the same in every run.
  std::uint64_t work = 0;

private:
  struct NodeHash {
    std::size_t operator()(const Node *node) const noexcept { return node->hash; }
  };
  struct SameNode {
    bool operator()(const Node *a, const Node *b) const;
  };

  std::deque<Node> nodes_;
  std::unordered_set<const Node *, NodeHash, SameNode> index_;
  std::unordered_multimap<std::string, Symbol> symbols_;
  std::vector<Term> seenMultipliers_;
  RangeOracle *oracle_ = nullptr;
  std::uint64_t epochs_ = 0;
  /// 0 and 1.
  std::array<Term, 2> bits_;
  Term trueTerm_;
  Term falseTerm_;
};

} // namespace lockstep::prove
