#include "prove/audit/valuation.h"

#include <algorithm>
#include <ranges>

namespace lockstep::prove {
namespace {

std::optional<Int> ifFinite(Int value) {
  return magnitude(value) < infinity / 2 ? std::optional(value) : std::nullopt;
}

std::optional<Int> productOf(std::span<const Int> factors) {
  return ifFinite(std::ranges::fold_left(factors, Int{1}, saturatingProduct));
}

std::optional<Int> sumOf(Term sum, std::span<const Int> addends) {
  std::optional<Int> total = sum->value;
  for (const auto [addend, coefficient] : std::views::zip(addends, sum->coefficients)) {
    const std::optional<Int> part = ifFinite(saturatingProduct(addend, coefficient));
    total = total && part ? ifFinite(*total + *part) : std::nullopt;
  }
  return total;
}

} // namespace

std::optional<Int> Valuation::operator()(Term term) {
  if (term.isConstant())
    return term->value;
  if (term->id >= memos_.size())
    memos_.resize(2 * std::size_t{term->id} + 1);
  if (const Memo &memo = memos_[term->id]; memo.time >= (memo.value ? lastReplacement_ : now_))
    return memo.value;
  const std::optional<Int> value = compute(term);
  memos_[term->id] = {now_, value};
  return value;
}

std::optional<Int> Valuation::connect(Term formula) {
  const Int deciding = formula->kind == Kind::Or ? 1 : 0;
  std::optional<Int> result = 1 - deciding;
  for (const Term part : formula->operands) {
    const std::optional<Int> value = (*this)(part);
    if (value == deciding)
      return deciding;
    result = value ? result : std::nullopt;
  }
  return result;
}

std::optional<Int> Valuation::compute(Term term) {
  if (term->kind == Kind::And || term->kind == Kind::Or)
    return connect(term);
  if (term->kind == Kind::Choice)
    return (*this)(term->operands[0]).and_then([&](Int condition) {
      return (*this)(term->operands[condition != 0 ? 1 : 2]);
    });
  const std::optional<Key> key = keyOf(term);
  if (!key)
    return std::nullopt;
  const std::vector<Int> &parts = key->second;
  switch (term->kind) {
  case Kind::Sum: return sumOf(term, parts);
  case Kind::Product: return productOf(parts);
  case Kind::Quotient:
  case Kind::Remainder:
    if (parts[1] < 1)
      return std::nullopt;
    return (term->kind == Kind::Quotient ? floorDivide : floorModulo)(parts[0], parts[1]);
  case Kind::PowerOfTwo: return twoTo(static_cast<unsigned>(std::clamp<Int>(parts[0], 0, 64)));
  case Kind::BitAnd: return parts[0] & parts[1];
  case Kind::NonNegative: return parts[0] >= 0 ? 1 : 0;
  case Kind::Zero: return parts[0] == 0 ? 1 : 0;
  case Kind::NonZero: return parts[0] != 0 ? 1 : 0;
  default: break;
  }
  if (term->symbol->name == "product")
    return productOf(parts);
  const auto found = values_.find(*key);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Valuation::Key> Valuation::keyOf(Term application) {
  Key key{application->symbol, {}};
  key.second.reserve(application->operands.size());
  for (const Term operand : application->operands) {
    const std::optional<Int> value = (*this)(operand);
    if (!value)
      return std::nullopt;
    key.second.push_back(*value);
  }
  return key;
}

void Valuation::set(Term application, std::optional<Int> value) {
  const std::optional<Key> key =
      application->kind == Kind::Apply ? keyOf(application) : std::nullopt;
  if (!key)
    return;
  ++now_;
  if (values_.erase(*key) != 0)
    lastReplacement_ = now_;
  if (value)
    values_.emplace(*key, *value);
}

void Valuation::learnAddend(Term sum, Int value, Int period) {
  std::optional<std::size_t> open;
  for (std::size_t i = 0; i < sum->operands.size(); ++i) {
    if (const std::optional<Int> addend = (*this)(sum->operands[i]))
      value -= saturatingProduct(*addend, sum->coefficients[i]);
    else if (std::exchange(open, i) || magnitude(sum->coefficients[i]) != 1)
      return;
    if (!ifFinite(value))
      return;
  }
  if (open)
    learn(sum->operands[*open], (value - sum->value) * sum->coefficients[*open], period);
}

void Valuation::learn(Term term, Int value, Int period) {
  if ((*this)(term))
    return;
  const Range &range = term->range;
  switch (term->kind) {
  case Kind::Apply:
    // A value outside the range is kept, for the caller to find.
    if (period == 0)
      set(term, value);
    else if (range.hi - range.lo < period)
      set(term, range.lo + floorModulo(value - range.lo, period));
    return;
  case Kind::Sum: return learnAddend(term, value, period);
  case Kind::Choice:
    if (const std::optional<Int> condition = (*this)(term->operands[0]))
      learn(term->operands[*condition != 0 ? 1 : 2], value, period);
    return;
  case Kind::PowerOfTwo:
    if (isPowerOfTwo(value) && term->operands[0]->range.within({0, 63}))
      learn(term->operands[0], bitLength(value) - 1, 0);
    return;
  case Kind::NonNegative:
    if (term->operands[0]->range == Range{-1, 0})
      learn(term->operands[0], value - 1, 0);
    return;
  default: return;
  }
}

} // namespace lockstep::prove
