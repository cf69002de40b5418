#include "generate/build/builder.h"

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;

Expression lanesOf(Builder &b, Expression vector, unsigned count) {
  const unsigned available = vector.type.lanes;
  const Range range = vector.range;
  const Type type = {vector.type.scalar, count};
  Expression chosen =
      make(available == 1 ? Kind::Vector : Kind::Lanes, type, "", {std::move(vector)}, range);
  while (available > 1 && chosen.lanes.size() < count)
    chosen.lanes.push_back(b.random.below(available));
  return chosen;
}

Expression adapt(Builder &b, Expression value, Type type) {
  if (value.type.lanes > type.lanes)
    value = lanesOf(b, std::move(value), type.lanes);
  value = convert(b, std::move(value), type.scalar);
  return value.type.lanes == type.lanes ? value : lanesOf(b, std::move(value), type.lanes);
}

Expression threadId(Builder &b, bool isUniform) {
  const launch::Test &test = b.kernel.test;
  const unsigned dimension = b.random.below(test.dimensions);
  const std::uint64_t local = test.local->at(dimension);
  const std::uint64_t global = test.global.at(dimension);
  const auto ids = std::to_array<std::pair<const char *, Range>>({
      {"get_group_id", {0, global / local - 1}},
      {"get_num_groups", {global / local, global / local}},
      // Reduction may shrink the launch, so nothing is to rely on a size being large.
      {"get_local_size", {1, local}},
      {"get_local_id", {0, local - 1}},
      {"get_global_id", {0, global - 1}},
  });
  const unsigned choice = b.random.below(isUniform ? 3 : ids.size());
  Expression id = make(Kind::Id, {Scalar::UInt}, ids[choice].first, {}, ids[choice].second);
  id.lanes = {dimension};
  id.isUniform = choice < 3;
  return id;
}

std::optional<Expression> readVariable(Builder &b, Want want) {
  std::vector<const Variable *> choices;
  for (const auto &[index, variable] : std::views::enumerate(b.scope.variables)) {
    if (want.isUniform && !variable.isUniform)
      continue;
    // Recent ones make longer chains, and those of the right type need no conversion.
    const bool isRecent = index + 4 >= std::ssize(b.scope.variables);
    const bool isApt = variable.shape->type == want.type;
    choices.insert(choices.end(), (isRecent ? 3UZ : 1UZ) * (isApt ? 3 : 1), &variable);
  }
  if (choices.empty())
    return std::nullopt;
  const Variable variable = *b.random.pick(choices);
  const Shape &shape = *variable.shape;
  if (const unsigned lanes = want.type.lanes;
      lanes > 1 && shape.space == Space::Global && shape.length >= lanes && b.random.percent(60))
    return make(Kind::Load, {shape.parts.front()->type.scalar, lanes}, "",
                {subscript(b, shape.length / lanes, want.isUniform), nameOf(variable)});
  return placeIn(b, variable, want.isUniform).where;
}

Expression leaf(Builder &b, Want want) {
  std::optional<Expression> value;
  if (b.random.percent(20))
    value = readTile(b, want.isUniform);
  else if (b.lid && !b.scope.isAnonymous && b.random.percent(10))
    value = threadId(b, want.isUniform);
  if (!value && b.random.percent(80))
    value = readVariable(b, want);
  return value ? adapt(b, std::move(*value), want.type) : randomConstant(b, want.type);
}

Expression operation(Builder &b, Want want) {
  const std::string op = isReal(want.type) ? b.random.pick({"+", "-", "*"})
                                           : b.random.pick({"+", "+", "+", "-", "-", "*", "*", "/",
                                                            "%", "&", "|", "^", "^", "<<", ">>"});
  Expression left = expression(b, want.part());
  Expression right =
      b.random.percent(30) ? randomConstant(b, want.type) : expression(b, want.part());
  return arithmetic(b, op, std::move(left), std::move(right));
}

Expression negation(Builder &b, Want want) {
  Expression value = expression(b, want.part());
  const Type type = promoted(want.type);
  const Range negated = {-value.range.high, -value.range.low};
  if (isReal(type))
    return make(Kind::Prefix, type, "-", {std::move(value)});
  const bool isDefined = !launch::isSigned(type.scalar) || rangeOf(type.scalar).holds(negated);
  return cast(isDefined && b.random.percent(50)
                  ? make(Kind::Prefix, type, "-", {std::move(value)}, negated)
                  : make(Kind::Prefix, type, "~", {std::move(value)},
                         Range{negated.low - 1, negated.high - 1}),
              want.type.scalar);
}

Expression compare(Builder &b, Want want) {
  const std::string op = b.random.pick({"<", "<", "<=", ">", ">", ">=", "==", "!="});
  Expression left = expression(b, want);
  // A constant within its range divides the threads more often than another value would.
  Expression right = !isReal(want.type) && b.random.percent(50)
                         ? constant(want.type, randomValue(b, left.range))
                         : expression(b, want);
  return comparison(op, std::move(left), std::move(right));
}

Expression test(Builder &b, unsigned depth, bool isUniform) {
  const Type truth = {Scalar::Int};
  const Want want = {randomType(b), depth, isUniform};
  if (depth > 0 && b.random.percent(20)) {
    const std::string op = b.random.pick({"&&", "||"});
    return make(Kind::Binary, truth, op,
                {test(b, depth - 1, isUniform), test(b, depth - 1, isUniform)}, Range{0, 1});
  }
  if (b.random.percent(25)) {
    const Type type = {randomInteger(b)};
    Expression bits =
        binary("&", expression(b, want.part(type)), constant(type, b.random.between(1, 7)));
    return comparison(b.random.pick({"==", "!="}), std::move(bits), constant(type, 0));
  }
  if (want.type.lanes > 1)
    return builtin(b.random.percent(50) ? "any" : "all", truth, {compare(b, want.part())},
                   Range{0, 1});
  return compare(b, want);
}

Expression choice(Builder &b, Want want) {
  const Type type = want.type;
  Expression which =
      type.lanes > 1 ? compare(b, want.part()) : test(b, want.part().depth / 2, want.isUniform);
  Expression yes = expression(b, want.part());
  Expression no = expression(b, want.part());
  const Range range = yes.range.with(no.range);
  if (type.lanes > 1 && b.random.percent(50))
    return builtin("select", type, {std::move(no), std::move(yes), std::move(which)}, range);
  return cast(make(Kind::Choice, promoted(type), "",
                   {std::move(which), std::move(yes), std::move(no)}, range),
              type.scalar);
}

Expression assembled(Builder &b, Want want) {
  std::vector<Expression> parts;
  std::optional<Range> range;
  for (unsigned left = want.type.lanes; left > 0; left -= parts.back().type.lanes) {
    const unsigned most = left == want.type.lanes ? left - 1 : left;
    unsigned lanes = std::min(b.random.pick({1U, 1U, 2U, 3U, 4U, 8U}), most);
    lanes = lanes > 4 && lanes < 8 ? 4 : lanes;
    parts.push_back(expression(b, {{want.type.scalar, lanes}, 0, want.isUniform}));
    range = range.value_or(parts.back().range).with(parts.back().range);
  }
  return make(Kind::Vector, want.type, "", std::move(parts), range);
}

} // namespace

Expression expression(Builder &b, Want want) {
  const unsigned draw = b.random.below(100);
  if (want.depth == 0 || draw < 12)
    return leaf(b, want);
  if (b.has(Feature::Builtins) && b.random.percent(35))
    if (std::optional<Expression> call = builtinCall(b, want))
      return std::move(*call);
  if (draw < 18)
    return negation(b, want);
  if (draw < 26)
    return choice(b, want);
  if (draw < 30)
    return convert(b, want.type.lanes > 1 ? compare(b, want.part()) : test(b, 0, want.isUniform),
                   want.type.scalar);
  if (draw < 42)
    return adapt(b, expression(b, want.part(randomType(b))), want.type);
  return draw < 56 && want.type.lanes > 1 ? assembled(b, want) : operation(b, want);
}

Expression condition(Builder &b, bool isUniform) {
  if (!isUniform && b.lid && !b.scope.isAnonymous && b.random.percent(30)) {
    const Expression lid = nameOf(*b.lid);
    const std::string op = b.random.pick({"<", ">", "==", "!="});
    return comparison(op, lid, constant(lid.type, randomValue(b, lid.range)));
  }
  return test(b, b.random.below(2), isUniform);
}

Expression neverTrue(Builder &b) {
  if (b.arguments.empty())
    return condition(b, false);
  Expression value = nameOf(b.random.pick(b.arguments));
  const Type type = value.type;
  if (b.lid && !b.scope.isAnonymous && b.random.percent(50))
    value = binary("+", cast(nameOf(*b.lid), type.scalar), std::move(value));
  const Wide beyond = value.range.high + b.random.below(3);
  return b.random.percent(70) ? comparison(">", std::move(value), constant(type, beyond))
                              : comparison("==", std::move(value), constant(type, beyond + 1));
}

Expression subscript(Builder &b, unsigned length, bool isUniform) {
  const Type type = {b.random.percent(75) ? Scalar::UInt : Scalar::Int};
  // Each subscript may hold another.
  if (b.random.percent(45))
    return constant({Scalar::Int}, b.random.below(length));
  Expression value = !isUniform && b.lid && !b.scope.isAnonymous && b.random.percent(50)
                         ? binary("+", nameOf(*b.lid), constant({Scalar::UInt}, b.random.below(8)))
                         : expression(b, {type, 0, isUniform});
  return fit(b, std::move(value), {0, length - 1});
}

} // namespace lockstep::generate
