#include "frontend/host/values/expr.h"

#include <algorithm>
#include <optional>

namespace lockstep::frontend::host {
namespace {

using enum Kind;
using Interval = std::pair<Wide, Wide>;

constexpr std::uint32_t largestSize = 1U << 28U;

/// Empty where C++ leaves it undefined. Only the low 64 bits of a product or a left shift count.
std::optional<Wide> calculate(Kind kind, Wide a, Wide b, Type type) {
  const auto bits = [](Wide number) { return static_cast<unsigned __int128>(number); };
  if (((kind == Div || kind == Rem) && b == 0) ||
      ((kind == Shl || kind == Shr) && (b < 0 || b >= Wide{type.bits})))
    return std::nullopt;
  switch (kind) {
  case Add: return a + b;
  case Sub: return a - b;
  case Mul: return bits(a) * bits(b);
  case Div: return a / b;
  case Rem: return a % b;
  case And: return a & b;
  case Or: return a | b;
  case Xor: return a ^ b;
  case Shl: return bits(a) << b;
  case Shr: return a >> b;
  case Min: return std::min(a, b);
  default: return std::max(a, b);
  }
}

/// Before any wrap.
std::optional<Interval> exactRange(const Node &node) {
  const Expr a = node.at(0);
  const Expr b = node.at(1);
  const auto corners = [&] {
    const auto at = [&](Wide x, Wide y) { return *calculate(node.kind, x, y, node.type); };
    return Interval(std::minmax(
        {at(a->low, b->low), at(a->low, b->high), at(a->high, b->low), at(a->high, b->high)}));
  };
  switch (node.kind) {
  case Convert: return a->fits(node.type) ? std::optional(Interval{a->low, a->high}) : std::nullopt;
  case Add:
  case Sub:
  case Min:
  case Max: return corners();
  case Mul: return a->fits(longType) && b->fits(longType) ? std::optional(corners()) : std::nullopt;
  case Div: return b->low > 0 ? std::optional(corners()) : std::nullopt;
  case Shr:
    return b->low >= 0 && b->high < Wide{node.type.bits} ? std::optional(corners()) : std::nullopt;
  case Rem:
    return b->low > 0 ? std::optional(Interval{a->low < 0 ? 1 - b->high : 0, b->high - 1})
                      : std::nullopt;
  case And: return b->low >= 0 ? std::optional(Interval{0, b->high}) : std::nullopt;
  case Choice:
    return Interval{std::min(b->low, node.at(2)->low), std::max(b->high, node.at(2)->high)};
  default: return std::nullopt;
  }
}

Interval rangeOf(const Node &node) {
  const Interval whole{node.type.lowest(), node.type.highest()};
  const Interval exact = exactRange(node).value_or(whole);
  const Interval inside{std::max(exact.first, whole.first), std::min(exact.second, whole.second)};
  return inside == exact || (node.type.isSigned && inside.first < inside.second) ? inside : whole;
}

bool commutes(Kind kind) {
  return kind == Add || kind == Mul || kind == And || kind == Or || kind == Xor || kind == Min ||
         kind == Max || kind == Equal;
}

bool isAddress(Expr expr) { return expr->kind == Object || expr->kind == Function; }

/// A conversion that keeps the value.
bool isWidening(Expr expr) { return expr->kind == Convert && expr->at(0)->fits(expr->type); }

} // namespace

Wide Type::wrap(Wide number) const {
  const Wide period = Wide{1} << bits;
  const Wide low = number & (period - 1);
  return low > highest() ? low - period : low;
}

std::span<const Expr> Node::operands() const {
  return {slots.begin(), std::ranges::find(slots, nullptr)};
}

Expr Pool::make(Node node) {
  const std::tuple key(node.kind, node.type, node.value, node.slots);
  if (const auto found = known_.find(key); found != known_.end())
    return found->second;
  if (!node.isConstant() && node.high == 0)
    std::tie(node.low, node.high) = rangeOf(node);
  if (node.at(0) != nullptr && node.low == node.high)
    return constant(node.low, node.type);
  node.id = nodes_.size();
  node.holdsAddress = isAddress(&node);
  for (const Expr operand : node.operands()) {
    node.size = std::min(node.size + operand->size, largestSize);
    node.holdsAddress |= operand->holdsAddress;
  }
  return known_[key] = &nodes_.emplace_back(node);
}

Expr Pool::constant(Wide value, Type type) {
  value = type.wrap(value);
  return make({.type = type, .value = value, .low = value, .high = value});
}

Expr Pool::unknown(Type type, std::string name, Origin origin) {
  unknowns_.push_back({std::move(name), origin});
  return leaf(Kind::Unknown, unknowns_.size() - 1, type);
}

Expr Pool::leaf(Kind kind, std::size_t number, Type type) { return make({kind, type, number}); }

Expr Pool::positiveLeaf(Kind kind, std::size_t number, Type type, Wide most) {
  return make({.kind = kind, .type = type, .value = number, .low = 1, .high = most});
}

Expr Pool::convert(Expr value, Type type) {
  if (value->type == type)
    return value;
  if (value->isConstant())
    return constant(value->value, type);
  if (isWidening(value) || (value->kind == Convert && type.bits <= value->type.bits))
    return convert(value->at(0), type);
  if (value->kind == Choice && (value->at(1)->isConstant() || value->at(2)->isConstant()))
    return choice(value->at(0), convert(value->at(1), type), convert(value->at(2), type));
  return make({Convert, type, 0, {value}});
}

Expr Pool::binary(Kind kind, Expr a, Expr b) {
  if (commutes(kind) && a->isConstant())
    std::swap(a, b);
  if (kind == Equal || kind == Less)
    return comparison(kind, a, b);
  if (a->isConstant() && b->isConstant())
    if (const std::optional<Wide> result = calculate(kind, a->value, b->value, a->type))
      return constant(*result, a->type);
  if (const Expr simpler = a->type == boolType ? logic(kind, a, b) : arithmetic(kind, a, b))
    return simpler;
  return make({kind, a->type, 0, {a, b}});
}

Expr Pool::arithmetic(Kind kind, Expr a, Expr b) {
  const Type type = a->type;
  if ((b->is(0) &&
       (kind == Add || kind == Sub || kind == Or || kind == Xor || kind == Shl || kind == Shr)) ||
      (b->is(1) && (kind == Mul || kind == Div)))
    return a;
  if ((b->is(0) && kind == Mul) || (a == b && kind == Sub))
    return constant(0, type);
  if (kind == Min || kind == Max) {
    if (a == b || a->high <= b->low || b->high <= a->low)
      return (a->high <= b->low) == (kind == Min) ? a : b;
    return nullptr;
  }
  if (!b->isConstant() || a->at(1) == nullptr || !a->at(1)->isConstant())
    return nullptr;
  const Wide inner = a->at(1)->value;
  if (a->kind == Add && (kind == Add || kind == Sub))
    if (const Wide sum = *calculate(kind, inner, b->value, type); sum == type.wrap(sum))
      return binary(Add, a->at(0), constant(sum, type));
  if (a->kind == Mul && type.isSigned && (kind == Div || kind == Rem) && b->value > 0 &&
      inner % b->value == 0)
    return binary(Mul, a->at(0), constant(kind == Div ? inner / b->value : 0, type));
  return nullptr;
}

Expr Pool::logic(Kind kind, Expr a, Expr b) {
  if (kind != And && kind != Or)
    return nullptr;
  if (b->isConstant())
    return b->is(1) == (kind == And) ? a : b;
  if (a == b)
    return a;
  return a == negation(b) ? truth(kind == Or) : nullptr;
}

Expr Pool::comparison(Kind kind, Expr a, Expr b) {
  if (a == b)
    return truth(kind == Equal);
  if (a->high < b->low)
    return truth(kind == Less);
  if (kind == Less ? a->low >= b->high : a->low > b->high)
    return truth(false);
  if (a->kind == Offset || b->kind == Offset)
    if (split(a).first == split(b).first)
      return binary(kind, split(a).second, split(b).second);
  if (kind == Equal && isAddress(split(a).first) && (b->is(0) || b->kind == Function))
    return truth(false);
  if (kind == Equal && a->type == boolType && b->isConstant())
    return b->is(1) ? a : negation(a);
  if (isWidening(a) && b->isConstant() && b->fits(a->at(0)->type))
    return binary(kind, a->at(0), convert(b, a->at(0)->type));
  if (isWidening(b) && a->isConstant() && a->fits(b->at(0)->type))
    return binary(kind, convert(a, b->at(0)->type), b->at(0));
  if (isWidening(a) && isWidening(b) && a->at(0)->type == b->at(0)->type)
    return binary(kind, a->at(0), b->at(0));
  if (a->kind == Choice && b->isConstant() && a->at(1)->isConstant() && a->at(2)->isConstant())
    return choice(a->at(0), binary(kind, a->at(1), b), binary(kind, a->at(2), b));
  return make({kind, boolType, 0, {a, b}});
}

Expr Pool::offset(Expr pointer, Expr bytes) {
  if (bytes->is(0))
    return pointer;
  if (pointer->kind == Offset)
    return offset(pointer->at(0), binary(Add, pointer->at(1), bytes));
  if (pointer->kind == Choice)
    return choice(pointer->at(0), offset(pointer->at(1), bytes), offset(pointer->at(2), bytes));
  return make({Offset, sizeType, 0, {pointer, bytes}});
}

std::pair<Expr, Expr> Pool::split(Expr pointer) {
  if (pointer->kind == Offset)
    return {pointer->at(0), pointer->at(1)};
  return {pointer, constant(0, longType)};
}

Expr Pool::negation(Expr condition) {
  if (condition->isConstant())
    return truth(condition->is(0));
  return condition->kind == Not ? condition->at(0) : make({Not, boolType, 0, {condition}});
}

Expr Pool::choice(Expr condition, Expr then, Expr otherwise) {
  if (condition->isConstant() || then == otherwise)
    return condition->is(0) ? otherwise : then;
  if (condition->kind == Not)
    return choice(condition->at(0), otherwise, then);
  if (then->type == boolType && then->isConstant())
    return then->is(1) ? binary(Or, condition, otherwise)
                       : binary(And, negation(condition), otherwise);
  if (then->type == boolType && otherwise->isConstant())
    return otherwise->is(1) ? binary(Or, negation(condition), then) : binary(And, condition, then);
  if (condition->kind == Less && !condition->holdsAddress) {
    if (condition->at(0) == then && condition->at(1) == otherwise)
      return binary(Min, then, otherwise);
    if (condition->at(0) == otherwise && condition->at(1) == then)
      return binary(Max, then, otherwise);
  }
  return make({Choice, then->type, 0, {condition, then, otherwise}});
}

Expr Pool::allOf(std::span<const Expr> conditions) {
  Expr all = truth(true);
  for (const Expr condition : conditions)
    all = binary(And, all, condition);
  return all;
}

Expr Pool::rebuild(Expr expr, const std::function<Expr(Expr)> &change) {
  std::array<Expr, 3> parts{};
  std::ranges::transform(expr->operands(), parts.begin(), change);
  if (parts == expr->slots)
    return expr;
  switch (expr->kind) {
  case Convert: return convert(parts[0], expr->type);
  case Offset: return offset(parts[0], parts[1]);
  case Not: return negation(parts[0]);
  case Choice: return choice(parts[0], parts[1], parts[2]);
  default: return binary(expr->kind, parts[0], parts[1]);
  }
}

Expr Pool::substitute(Expr expr, const ExprMap<Expr> &values) {
  if (const auto found = values.find(expr); found != values.end())
    return found->second;
  return rebuild(expr, [&](Expr part) { return substitute(part, values); });
}

void collect(Expr expr, Kind kind, ExprSet &found) {
  if (expr->kind == kind)
    found.insert(expr);
  for (const Expr operand : expr->operands())
    collect(operand, kind, found);
}

ExprSet partsOf(Expr expr, Kind kind) {
  ExprSet found;
  collect(expr, kind, found);
  return found;
}

void addConjuncts(Pool &pool, Expr condition, std::vector<Expr> &conjuncts) {
  if (condition->kind == And) {
    for (const Expr part : condition->operands())
      addConjuncts(pool, part, conjuncts);
  } else if (condition->kind == Not && condition->at(0)->kind == Or) {
    for (const Expr part : condition->at(0)->operands())
      addConjuncts(pool, pool.negation(part), conjuncts);
  } else if (!condition->is(1) && !std::ranges::contains(conjuncts, condition)) {
    conjuncts.push_back(condition);
  }
}

} // namespace lockstep::frontend::host
