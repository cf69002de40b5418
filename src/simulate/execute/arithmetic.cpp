#include "simulate/execute/arithmetic.h"

#include <cmath>

namespace lockstep::simulate {
namespace {

/// For the commonest operations on floats whose general meaning takes a call: the same meaning, in
/// a form that the host's vector instructions have. Says whether it had one.
template <class Use>
bool withShortcut(const Operation &operation, const Use &use) {
  using enum ir::Op;
  using ir::MathFunction;
  using ir::Type;
  const auto is = [&](ir::Op op, Type from, Type to, auto immediate) {
    return operation.op == op && operation.operandType == from && operation.type == to &&
           operation.immediate == std::to_underlying(immediate);
  };
  const auto isMath = [&](MathFunction function) {
    return is(Math, Type::F32, Type::F32, function);
  };
  constexpr Bits sign = 1U << 31;
  if (is(SignedToFloat, Type::I32, Type::F32, ir::Rounding::Nearest))
    use([](Bits a, Bits, Bits) {
      return floatBits(static_cast<float>(static_cast<std::int32_t>(a)));
    });
  else if (is(UnsignedToFloat, Type::I32, Type::F32, ir::Rounding::Nearest))
    use([](Bits a, Bits, Bits) {
      return floatBits(static_cast<float>(static_cast<std::uint32_t>(a)));
    });
  else if (is(FloatToFloat, Type::F32, Type::F64, ir::Rounding::Nearest))
    use([](Bits a, Bits, Bits) { return fromReal(Type::F64, asFloat(a)); });
  else if (is(FloatToFloat, Type::F64, Type::F32, ir::Rounding::Nearest))
    use([](Bits a, Bits, Bits) { return fromReal(Type::F32, std::bit_cast<double>(a)); });
  else if (isMath(MathFunction::Neg))
    use([](Bits a, Bits, Bits) { return a ^ sign; });
  else if (isMath(MathFunction::Fabs))
    use([](Bits a, Bits, Bits) { return a & ~sign; });
  else if (isMath(MathFunction::Sqrt))
    use([](Bits a, Bits, Bits) { return floatBits(std::sqrt(asFloat(a))); });
  else if (isMath(MathFunction::Fma))
    use([](Bits a, Bits b, Bits c) {
      return floatBits(std::fma(asFloat(a), asFloat(b), asFloat(c)));
    });
  else
    return false;
  return true;
}

} // namespace

LOCKSTEP_VECTORISED void applyToLanes(Registers &registers, const Step &step, const Lanes &lanes,
                                      Pointers pointers) {
  Bits *result = registers[step.result];
  const Bits *a = registers[step.in[0]];
  const Bits *b = registers[step.in[1]];
  const Bits *c = registers[step.in[2]];
  const auto apply = [&](auto meaning) {
    forEach(lanes, [=](std::size_t lane) { result[lane] = meaning(a[lane], b[lane], c[lane]); });
  };
  if (step.operation.op == ir::Op::PointerAdd)
    apply([pointers, stride = step.operation.immediate](Bits pointer, Bits index, Bits) {
      return pointers.moved(pointer, index * stride);
    });
  else if (step.operation.op < ir::Op::SignedToFloat || !withShortcut(step.operation, apply))
    withMeaning(step.operation, apply);
}

} // namespace lockstep::simulate
