#pragma once

#include "prove/terms/term.h"

#include <z3++.h>

#include <span>

namespace lockstep::prove {

/// Translates terms for Z3. Subclasses choose how integers are represented.
class Encoding {
public:
  explicit Encoding(z3::context &target) : context(target), constraints(target) {}
  virtual ~Encoding() = default;

  [[nodiscard]] z3::expr operator()(Term term);
  /// What must hold for the translations so far to mean what their terms do.
  [[nodiscard]] const z3::expr_vector &sideConditions() const { return constraints; }
  [[nodiscard]] virtual Int valueIn(const z3::model &model, Term term) = 0;

protected:
  [[nodiscard]] z3::expr applySymbol(const Symbol &symbol, const z3::expr_vector &arguments,
                                     const z3::sort &result);
  [[nodiscard]] static Int integerOf(const z3::expr &numeral);

  z3::context &context;
  z3::expr_vector constraints;

private:
  [[nodiscard]] virtual z3::expr encodeInteger(Term term) = 0;
  [[nodiscard]] z3::expr encodeFormula(Term term);

  TermMap<z3::expr> translations_;
  std::unordered_map<const Symbol *, std::size_t> symbolNumbers_;
};

/// Exact, except that the result of a BitAnd is only bounded.
class IntegerEncoding final : public Encoding {
public:
  using Encoding::Encoding;
  [[nodiscard]] Int valueIn(const z3::model &model, Term term) override;

private:
  [[nodiscard]] z3::expr encodeInteger(Term term) override;
  [[nodiscard]] z3::expr encodeDivision(Term term);
  [[nodiscard]] z3::expr encodeBitAnd(Term term);
  [[nodiscard]] z3::expr bounded(const z3::expr &value, const Range &range);
  [[nodiscard]] z3::expr number(Int value);
};

class Context;

/// Exact. Each term gets as many bits as its range needs, so nothing wraps.
class BitVectorEncoding final : public Encoding {
public:
  BitVectorEncoding(z3::context &target, Context &known) : Encoding(target), bounds_(known) {}

  [[nodiscard]] bool canEncode(std::span<const Term> terms);
  /// About how many gates the multipliers and dividers in a formula take.
  [[nodiscard]] std::size_t gatesOf(Term formula);
  [[nodiscard]] Int valueIn(const z3::model &model, Term term) override;

private:
  [[nodiscard]] z3::expr encodeInteger(Term term) override;
  [[nodiscard]] z3::expr encodeDivision(Term term);
  [[nodiscard]] Range rangeOf(Term term);
  [[nodiscard]] unsigned widthOf(Term term);
  [[nodiscard]] z3::expr resized(Term term, unsigned width);
  [[nodiscard]] z3::expr number(Int value, unsigned width);

  Context &bounds_;
  TermMap<Range> ranges_;
};

} // namespace lockstep::prove
