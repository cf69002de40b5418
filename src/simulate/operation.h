#pragma once

#include "ir/kernel.h"
#include "simulate/bits.h"
#include "simulate/floats.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace lockstep::simulate {

/// All that the meaning of an instruction depends on, but its operands.
struct Operation {
  ir::Op op = ir::Op::Undefined;
  ir::Type type = ir::Type::Void;
  /// The type of the first operand.
  ir::Type operandType = ir::Type::Void;
  std::uint64_t immediate = 0;
};

[[nodiscard]] Operation operationOf(const ir::Kernel &kernel, const ir::Instruction &instruction);

/// Whether `withMeaning` covers the op.
[[nodiscard]] constexpr bool isPure(ir::Op op) { return op >= ir::Op::Add && op <= ir::Op::Math; }
[[nodiscard]] constexpr bool isDivision(ir::Op op) {
  return op >= ir::Op::UDiv && op <= ir::Op::SRem;
}

/// Whether a division is by zero, or of the lowest signed value by -1.
[[nodiscard]] bool isArbitraryDivision(const Operation &operation, Bits a, Bits b);

[[nodiscard]] Bits applyPure(const Operation &operation, Bits a, Bits b = 0, Bits c = 0);
/// What an atomic operation leaves in its cell.
[[nodiscard]] Bits applyAtomic(ir::AtomicOp op, ir::Type type, Bits old, Bits value, Bits expected);

[[nodiscard]] Bits reverseBits(Bits bits, unsigned width);

template <class Arithmetic, class Use>
auto withFloatArithmetic(ir::Type type, const Use &use) {
  if (type == ir::Type::F32)
    return use(
        [](Bits a, Bits b, Bits) { return floatBits(Arithmetic{}(asFloat(a), asFloat(b))); });
  return use([type](Bits a, Bits b, Bits) {
    return fromReal(type, Arithmetic{}(toDouble(type, a), toDouble(type, b)));
  });
}

/// Calls `use` with the meaning of a pure operation, as a function of three operands. One choice
/// of function thus serves a loop over many threads.
template <class Use>
auto withMeaning(const Operation &operation, const Use &use) {
  using enum ir::Op;
  const ir::Type type = operation.type;
  const ir::Type from = operation.operandType;
  const unsigned width = ir::bitsOf(from);
  const Bits mask = lowMask(ir::bitsOf(type));
  const Bits immediate = operation.immediate;
  const auto rounding = static_cast<ir::Rounding>(immediate);
  const auto signedOf = [width](Bits a) { return signExtend(a, width); };
  const auto wrap = [mask](auto exact) { return static_cast<Bits>(exact) & mask; };
  const auto unary = [&](auto f) { return use([f](Bits a, Bits, Bits) -> Bits { return f(a); }); };
  const auto binary = [&](auto f) {
    return use([f](Bits a, Bits b, Bits) -> Bits { return f(a, b); });
  };

  switch (operation.op) {
  case Add: return binary([=](Bits a, Bits b) { return wrap(a + b); });
  case Sub: return binary([=](Bits a, Bits b) { return wrap(a - b); });
  case Mul: return binary([=](Bits a, Bits b) { return wrap(a * b); });
  case UDiv: return binary([](Bits a, Bits b) { return b == 0 ? 0 : a / b; });
  case URem: return binary([](Bits a, Bits b) { return b == 0 ? 0 : a % b; });
  case SDiv:
    return binary([=](Bits a, Bits b) {
      return b == 0 || b == mask ? wrap(a * b) : wrap(signedOf(a) / signedOf(b));
    });
  case SRem:
    return binary(
        [=](Bits a, Bits b) { return b == 0 || b == mask ? 0 : wrap(signedOf(a) % signedOf(b)); });
  case And: return binary(std::bit_and<Bits>{});
  case Or: return binary(std::bit_or<Bits>{});
  case Xor: return binary(std::bit_xor<Bits>{});
  case Shl: return binary([=](Bits a, Bits b) { return b >= width ? 0 : wrap(a << b); });
  case LShr: return binary([=](Bits a, Bits b) { return b >= width ? 0 : a >> b; });
  case AShr:
    return binary([=](Bits a, Bits b) { return wrap(signedOf(a) >> std::min<Bits>(b, 63)); });
  case UMin: return binary([](Bits a, Bits b) { return std::min(a, b); });
  case UMax: return binary([](Bits a, Bits b) { return std::max(a, b); });
  case SMin: return binary([=](Bits a, Bits b) { return signedOf(a) < signedOf(b) ? a : b; });
  case SMax: return binary([=](Bits a, Bits b) { return signedOf(a) < signedOf(b) ? b : a; });
  case UMulHigh: return binary([=](Bits a, Bits b) { return wrap((__uint128_t{a} * b) >> width); });
  case SMulHigh:
    return binary(
        [=](Bits a, Bits b) { return wrap((__int128_t{signedOf(a)} * signedOf(b)) >> width); });
  case PopCount: return unary([=](Bits a) { return wrap(std::popcount(a)); });
  case LeadingZeros: return unary([=](Bits a) { return width - wrap(std::bit_width(a)); });
  case TrailingZeros: return unary([=](Bits a) { return wrap(std::countr_zero(a | ~mask)); });
  case BitReverse: return unary([=](Bits a) { return reverseBits(a, width); });

  case Eq: return binary(std::equal_to<Bits>{});
  case Ne: return binary(std::not_equal_to<Bits>{});
  case ULt: return binary(std::less<Bits>{});
  case ULe: return binary(std::less_equal<Bits>{});
  case SLt: return binary([=](Bits a, Bits b) { return signedOf(a) < signedOf(b); });
  case SLe: return binary([=](Bits a, Bits b) { return signedOf(a) <= signedOf(b); });
  case Select: return use([](Bits a, Bits b, Bits c) { return a != 0 ? b : c; });

  case Trunc:
  case ZExt:
  case Bitcast:
  case PointerToInt:
  case IntToPointer: return unary(wrap);
  case SExt: return unary([=](Bits a) { return wrap(signedOf(a)); });
  case FloatToSigned:
  case FloatToUnsigned:
    return unary([=, isSigned = operation.op == FloatToSigned](Bits a) {
      return roundToInteger(type, isSigned, toDouble(from, a), rounding);
    });
  case SignedToFloat:
    return unary([=](Bits a) { return roundToFloat(type, signedOf(a), rounding); });
  case UnsignedToFloat: return unary([=](Bits a) { return roundToFloat(type, a, rounding); });
  case FloatToFloat:
    if (rounding == ir::Rounding::Nearest)
      return unary([=](Bits a) { return fromReal(type, toDouble(from, a)); });
    return unary([=](Bits a) { return roundToFloat(type, toDouble(from, a), rounding); });

  case FAdd: return withFloatArithmetic<std::plus<>>(type, use);
  case FSub: return withFloatArithmetic<std::minus<>>(type, use);
  case FMul: return withFloatArithmetic<std::multiplies<>>(type, use);
  case FDiv: return withFloatArithmetic<std::divides<>>(type, use);
  case FCompare:
    return binary([=](Bits a, Bits b) {
      using enum ir::FloatRelation;
      const double x = toDouble(from, a);
      const double y = toDouble(from, b);
      const auto relation = x == y ? Equal : x > y ? Greater : x < y ? Less : Unordered;
      return (immediate & std::to_underlying(relation)) != 0;
    });
  case Math:
    return use([=](Bits a, Bits b, Bits c) {
      return applyMath(static_cast<ir::MathFunction>(immediate), from, a, b, c);
    });
  default: std::unreachable();
  }
}

} // namespace lockstep::simulate
