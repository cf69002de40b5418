#include "generate/build/builder.h"

/// The built-in functions whose results the specification fixes to the last bit.
namespace lockstep::generate {
namespace {

using Result = std::optional<Expression>;
using Maker = Result (*)(Builder &, const char *name, Want);

std::vector<Expression> operands(Builder &b, Want want, unsigned count) {
  std::vector<Expression> all;
  while (all.size() < count)
    all.push_back(coarse(expression(b, want.part())));
  return all;
}

template <unsigned Count>
Result anyValue(Builder &b, const char *name, Want want) {
  return builtin(name, want.type, operands(b, want, Count));
}

/// The result lies between its operands.
Result between(Builder &b, const char *name, Want want) {
  std::vector<Expression> both = operands(b, want, 2);
  const Range range = both[0].range.with(both[1].range);
  return builtin(name, want.type, std::move(both), range);
}

Result bitCount(Builder &b, const char *name, Want want) {
  return builtin(name, want.type, operands(b, want, 1), Range{0, widthOf(want.type.scalar)});
}

template <unsigned Count>
Result distance(Builder &b, const char *name, Want want) {
  return cast(builtin(name, withSign(want.type, false), operands(b, want, Count)),
              want.type.scalar);
}

Result clamped(Builder &b, const char *name, Want want) {
  const Type type = want.type;
  const Wide one = randomValue(b, rangeOf(type.scalar));
  const Wide other = randomValue(b, rangeOf(type.scalar));
  const Range range = {std::min(one, other), std::max(one, other)};
  return builtin(
      name, type,
      {expression(b, want.part()), constant(type, range.low), constant(type, range.high)}, range);
}

template <unsigned Count>
Result product24(Builder &b, const char *name, Want want) {
  if (widthOf(want.type.scalar) != 32)
    return std::nullopt;
  // A signed one must not overflow either.
  const bool isSigned = launch::isSigned(want.type.scalar);
  std::vector<Expression> all = operands(b, want, Count);
  for (const auto &[index, operand] : std::views::enumerate(all)) {
    const Wide high = (Wide{1} << (!isSigned ? 24 : index == 1 ? 7 : 23)) - 1;
    operand = fit(b, std::move(operand), {isSigned ? -high : 0, high});
  }
  return builtin(name, want.type, std::move(all));
}

Result unsignedOnly(Builder &b, const char *name, Want want) {
  return launch::isSigned(want.type.scalar) ? Result() : anyValue<3>(b, name, want);
}

Result upsampled(Builder &b, const char *name, Want want) {
  const unsigned width = widthOf(want.type.scalar);
  if (width == 8)
    return std::nullopt;
  const Type high = {integerOf(width / 2, launch::isSigned(want.type.scalar)), want.type.lanes};
  return builtin(name, want.type,
                 {expression(b, want.part(high)), expression(b, want.part(withSign(high, false)))});
}

Result whole(Builder &b, const char *name, Want want) {
  Expression result = builtin(name, want.type, operands(b, want, 1));
  result.finest = 0;
  return result;
}

Result fused(Builder &b, const char *name, Want want) {
  Expression result = builtin(name, want.type, operands(b, want, 3));
  result.finest = 2 * finestOfVariables;
  return result;
}

/// Only in double are these two correctly rounded.
Result quotient(Builder &b, const char *name, Want want) {
  const Type type = want.type;
  if (type.scalar != Scalar::Double)
    return std::nullopt;
  Expression positive = builtin("fabs", type, operands(b, want, 1));
  Expression result = std::string_view(name) == "sqrt"
                          ? builtin(name, type, {std::move(positive)})
                          : binary(name, expression(b, want.part()),
                                   binary("+", std::move(positive), constant(type, 1)));
  result.finest = finestOfVariables - 1;
  return coarse(std::move(result));
}

struct Entry {
  const char *name;
  Maker make;
};

constexpr auto onIntegers = std::to_array<Entry>({
    {"min", between},          {"max", between},           {"hadd", between},
    {"rhadd", between},        {"clamp", clamped},         {"abs", distance<1>},
    {"abs_diff", distance<2>}, {"add_sat", anyValue<2>},   {"sub_sat", anyValue<2>},
    {"mul_hi", anyValue<2>},   {"mad_hi", unsignedOnly},   {"mad_sat", anyValue<3>},
    {"rotate", anyValue<2>},   {"bitselect", anyValue<3>}, {"clz", bitCount},
    {"popcount", bitCount},    {"mul24", product24<2>},    {"mad24", product24<3>},
    {"upsample", upsampled},
});

constexpr auto onReals = std::to_array<Entry>({
    {"fma", fused},
    {"fma", fused},
    {"fma", fused},
    {"fabs", anyValue<1>},
    {"fmin", anyValue<2>},
    {"fmax", anyValue<2>},
    {"fdim", anyValue<2>},
    {"floor", whole},
    {"ceil", whole},
    {"trunc", whole},
    {"rint", whole},
    {"round", whole},
    {"sqrt", quotient},
    {"/", quotient},
});

} // namespace

std::optional<Expression> builtinCall(Builder &b, Want want) {
  const auto [name, maker] = isReal(want.type) ? b.random.pick(onReals) : b.random.pick(onIntegers);
  return maker(b, name, want);
}

} // namespace lockstep::generate
