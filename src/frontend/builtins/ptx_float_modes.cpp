// The forms of PTX's float instructions that a proof leaves opaque and a run computes.
#include "frontend/builtins/ptx_step.h"

#include <llvm/ADT/StringSwitch.h>

namespace lockstep::frontend {
using namespace llvm;
using enum ir::MathFunction;
using ir::Op;
using ir::Rounding;
namespace {

constexpr unsigned halfBits = 16;
/// The low bits of a float that a tf32 lacks.
constexpr unsigned tensorFloatSpareBits = 13;

std::optional<Rounding> roundingNamed(StringRef mode) {
  return StringSwitch<std::optional<Rounding>>(mode)
      .Cases({"rn", "rni"}, Rounding::Nearest)
      .Cases({"rz", "rzi"}, Rounding::TowardZero)
      .Cases({"rp", "rpi"}, Rounding::Up)
      .Cases({"rm", "rmi"}, Rounding::Down)
      .Default(std::nullopt);
}

/// Nothing if the statement has a mode that is neither a rounding nor listed.
std::optional<Rounding> roundingOf(const PtxStep &step, std::initializer_list<StringRef> others) {
  Rounding rounding = Rounding::Nearest;
  for (const StringRef mode : step.modes())
    if (const auto named = roundingNamed(mode))
      rounding = *named;
    else if (!is_contained(others, mode))
      return std::nullopt;
  return rounding;
}

Value *bitsOf(Call &c, Value *real) {
  return c.CreateBitCast(real, c.getIntNTy(real->getType()->getScalarSizeInBits()));
}

/// Of the two neighbours of a number, the one whose last bit is set. Rounding that to a narrower
/// type gives what rounding the number would.
Value *roundedToOdd(Call &c, function_ref<Value *(Rounding)> compute) {
  Value *down = compute(Rounding::Down);
  Value *up = compute(Rounding::Up);
  return c.CreateSelect(c.CreateTrunc(bitsOf(c, down), c.getInt1Ty()), down, up);
}

/// Rounds a float so that its lowest `spare` bits are clear, and gives its bits.
Value *shortened(Call &c, Value *real, unsigned spare, Rounding rounding, bool tiesAway = false) {
  Value *bits = bitsOf(c, real);
  const std::uint32_t low = (1U << spare) - 1;
  Value *bias = c.getInt32(0);
  if (rounding == Rounding::Nearest)
    bias = c.CreateAdd(tiesAway ? c.getInt32(1) : c.CreateAnd(c.CreateLShr(bits, spare), 1),
                       c.getInt32(low / 2));
  else if (rounding != Rounding::TowardZero)
    bias = c.CreateSelect(c.CreateICmpEQ(c.signBit(real), c.getInt1(rounding == Rounding::Down)),
                          c.getInt32(low), bias);
  return c.CreateAnd(c.CreateSelect(c.isNan(real), c.getInt32(INT32_MAX), c.CreateAdd(bits, bias)),
                     ~low);
}

Value *flushed(Call &c, Value *real) {
  return c.CreateSelect(c.isClass(real, fcSubnormal), c.math(Copysign, {Call::real(real, 0), real}),
                        real);
}

/// Applies `.sat` and `.relu`.
Value *clamped(const PtxStep &step, Value *real) {
  Call &c = step.call();
  if (step.has("relu"))
    return c.CreateSelect(c.isNan(real), real, c.maximum(real, Call::real(real, 0), true));
  return step.has("sat") ? c.saturate(real) : real;
}

/// Rounds a float or an integer to the type of that name, and gives its bits.
Value *narrowed(const PtxStep &step, Value *value, StringRef to, Rounding rounding) {
  Call &c = step.call();
  Op op = Op::FloatToFloat;
  if (value->getType()->isIntegerTy())
    op = step.isSigned() ? Op::SignedToFloat : Op::UnsignedToFloat;
  const bool isBfloat = to.starts_with("bf16");
  Type *type = isBfloat ? c.getFloatTy() : step.typeNamed(to.take_front(3));
  const auto convert = [&](Rounding toward) { return c.convert(op, value, type, toward); };
  Value *real =
      isBfloat ? c.CreateBitCast(shortened(c, roundedToOdd(c, convert), halfBits, rounding), type)
               : convert(rounding);
  real = clamped(step, real);
  if (step.has("ftz") && (type->isFloatTy() || step.opcode() != "cvt"))
    real = flushed(c, real);
  Value *bits = isBfloat ? c.field(bitsOf(c, real), 1, halfBits) : bitsOf(c, real);
  // The largest finite number is just below infinity.
  return step.has("satfinite")
             ? c.CreateSub(bits, c.CreateZExt(c.isClass(real, fcInf), bits->getType()))
             : bits;
}

Value *extremum(const PtxStep &step, ArrayRef<Value *> in) {
  Call &c = step.call();
  Value *result = c.math(step.opcode() == "min" ? Fmin : Fmax, in);
  return step.has("NaN") ? c.CreateSelect(c.CreateFCmpUNO(in[0], in[1]),
                                          ConstantFP::getNaN(result->getType()), result)
                         : result;
}

/// An approximate instruction gets the precise function.
Value *apply(const PtxStep &step, ArrayRef<Value *> in, Rounding rounding) {
  Call &c = step.call();
  const StringRef opcode = step.opcode();
  for (const auto &[name, function] : {std::pair{"neg", Neg},
                                       {"abs", Fabs},
                                       {"rsqrt", Rsqrt},
                                       {"sin", Sin},
                                       {"cos", Cos},
                                       {"lg2", Log2},
                                       {"ex2", Exp2},
                                       {"tanh", Tanh}})
    if (opcode == name && in.size() == 1)
      return c.math(function, in);
  if (in.size() == 2 && (opcode == "min" || opcode == "max"))
    return extremum(step, in);
  if (in.size() == 2 && opcode == "copysign")
    return c.math(Copysign, {in[1], in[0]});
  return roundedArithmetic(c, opcode, in, rounding);
}

Value *testProperty(const PtxStep &step) {
  const FPClassTest classes = StringSwitch<FPClassTest>(step.modes().front())
                                  .Case("finite", fcFinite)
                                  .Case("infinite", fcInf)
                                  .Case("number", fcFinite | fcInf)
                                  .Case("notanumber", fcNan)
                                  .Case("normal", fcNormal | fcZero)
                                  .Case("subnormal", fcSubnormal)
                                  .Default(fcNone);
  return classes == fcNone ? nullptr : step.call().isClass(step.in(1), classes);
}

Value *saturatedInteger(const PtxStep &step, StringRef to) {
  Call &c = step.call();
  const unsigned width = step.typeNamed(to)->getIntegerBitWidth();
  const bool toSigned = to.starts_with("s");
  Value *value = c.CreateIntCast(step.in(1), c.getInt64Ty(), step.isSigned());
  if (step.isSigned())
    value = c.maximum(value, Call::integer(value, toSigned ? minIntN(width) : 0), true);
  if (step.isSigned() && width == 64)
    return value;
  return c.minimum(value, c.getInt64(maxUIntN(width - (toSigned ? 1 : 0))), step.isSigned());
}

Value *convertOne(const PtxStep &step, std::size_t operand, StringRef to, Rounding rounding) {
  Call &c = step.call();
  if (!step.isFloat())
    return to.contains('f') ? narrowed(step, step.in(operand), to, rounding)
                            : saturatedInteger(step, to);
  Value *real = realLanes(step, operand).front();
  if (!to.contains('f')) {
    const bool toSigned = to.starts_with("s");
    return step.extended(cudaConversion(c, toSigned ? Op::FloatToSigned : Op::FloatToUnsigned, real,
                                        step.typeNamed(to), rounding),
                         toSigned);
  }
  if (any_of(step.modes(), [](StringRef mode) { return mode.ends_with("i"); }))
    real = roundToWhole(c, real, rounding);
  return narrowed(step, real, to, rounding);
}

/// Rounds to the nearest e4m3 or e5m2 that is finite.
Value *toByteFloat(const PtxStep &step, Value *value) {
  Call &c = step.call();
  const bool isE4 = step.has("e4m3x2");
  const int fractionBits = isE4 ? 3 : 2;
  Value *lowest = Call::integer(c.getInt32(0), isE4 ? -6 : -14);
  Value *real = clamped(step, c.CreateFPExt(value, c.getFloatTy()));
  Value *size = c.minimum(c.math(Fabs, {real}), Call::real(real, isE4 ? 448 : 57344), true);
  Value *exponent = c.maximum(c.math(Ilogb, {size}), lowest, true);
  Value *scaled = c.math(Ldexp, {size, c.CreateSub(c.getInt32(fractionBits), exponent)});
  Value *code =
      c.CreateAdd(c.CreateShl(c.CreateSub(exponent, lowest), fractionBits),
                  c.convert(Op::FloatToSigned, scaled, c.getInt32Ty(), Rounding::Nearest));
  code = c.CreateOr(code, c.CreateSelect(c.signBit(real), c.getInt32(0x80), c.getInt32(0)));
  return c.CreateSelect(c.isNan(real), c.getInt8(0x7f), c.field(code, 0, 8));
}

/// An e5m2 is the upper part of a half. So is an e4m3, but for its shorter exponent and its NaN.
Value *fromByteFloat(const PtxStep &step, Value *byte) {
  Call &c = step.call();
  Value *half = c.CreateBitCast(c.pack({c.getInt8(0), byte}), c.getHalfTy());
  if (step.has("e4m3x2")) {
    Value *size = c.CreateZExt(c.CreateAnd(byte, 0x7f), c.getInt16Ty());
    Value *real =
        c.math(Ldexp, {c.CreateBitCast(c.CreateShl(size, 7), c.getHalfTy()), c.getInt32(8)});
    half = c.CreateSelect(c.CreateICmpEQ(size, c.getInt16(0x7f)), ConstantFP::getNaN(c.getHalfTy()),
                          c.math(Copysign, {real, half}));
  }
  return bitsOf(c, clamped(step, half));
}

Value *convertByteFloats(const PtxStep &step) {
  Call &c = step.call();
  if (!step.has("satfinite")) {
    Value *pair = step.registers().read(step.operand(1), c.getInt16Ty());
    Value *low = fromByteFloat(step, c.field(pair, 0, 8));
    return c.pack({low, fromByteFloat(step, c.field(pair, 1, 8))});
  }
  SmallVector<Value *> lanes;
  for (std::size_t operand = step.size(); operand-- > 1;)
    for (Value *lane : realLanes(step, operand))
      lanes.push_back(toByteFloat(step, lane));
  return lanes.size() == 2 ? c.pack(lanes) : nullptr;
}

Value *convert(const PtxStep &step) {
  Call &c = step.call();
  if ((step.has("e4m3x2") || step.has("e5m2x2")) && step.has("rn") &&
      (step.has("f32") || step.has("f16x2")))
    return convertByteFloats(step);
  if (step.modesAre({"rna", "tf32"}) || step.modesAre({"rn", "tf32"}) ||
      step.modesAre({"rz", "tf32"}))
    return shortened(c, step.in(1), tensorFloatSpareBits,
                     step.has("rz") ? Rounding::TowardZero : Rounding::Nearest, step.has("rna"));
  const auto rounding = roundingOf(step, {"ftz", "sat", "relu", "satfinite"});
  StringRef to = step.types().front();
  const bool toPair = to.consume_back("x2");
  if (!rounding || step.types().size() != 2 || step.size() != (toPair ? 3U : 2U) ||
      step.types().back().ends_with("x2"))
    return nullptr;
  Value *first = convertOne(step, 1, to, *rounding);
  return toPair ? c.pack({convertOne(step, 2, to, *rounding), first}) : first;
}

} // namespace

SmallVector<Value *> realLanes(const PtxStep &step, std::size_t operand) {
  Call &c = step.call();
  const StringRef type = step.types().back();
  SmallVector<Value *> lanes{step.in(operand)};
  if (type.ends_with("x2"))
    lanes = {c.field(lanes[0], 0, halfBits), c.field(lanes[0], 1, halfBits)};
  for (Value *&lane : lanes) {
    lane = type == "f16x2" ? c.CreateBitCast(lane, c.getHalfTy()) : asReal(step, lane);
    if (step.has("ftz") && (type == "f32" || step.opcode() != "cvt"))
      lane = flushed(c, lane);
  }
  return lanes;
}

Value *floatResultInAnyMode(const PtxStep &step) {
  Call &c = step.call();
  if (step.opcode() == "cvt")
    return convert(step);
  if (step.types().size() != 1 || !step.isFloat() || step.size() < 2)
    return nullptr;
  if (step.opcode() == "testp")
    return step.modes().size() == 1 ? testProperty(step) : nullptr;
  const auto rounding = roundingOf(step, {"ftz", "sat", "relu", "approx", "full", "NaN"});
  if (!rounding)
    return nullptr;
  const StringRef type = step.types().back();
  const bool isNarrow = type.contains("16");
  SmallVector<SmallVector<Value *>> operands(type.ends_with("x2") ? 2 : 1);
  for (std::size_t i = 1; i < step.size(); ++i)
    for (const auto [in, lane] : zip(operands, realLanes(step, i)))
      in.push_back(isNarrow ? c.CreateFPExt(lane, c.getDoubleTy()) : lane);
  SmallVector<Value *> results;
  for (const SmallVector<Value *> &in : operands) {
    const auto compute = [&](Rounding toward) { return apply(step, in, toward); };
    Value *real = compute(*rounding);
    if (real == nullptr)
      return nullptr;
    results.push_back(narrowed(step, isNarrow && in.size() == 3 ? roundedToOdd(c, compute) : real,
                               type, *rounding));
  }
  return c.pack(results);
}

} // namespace lockstep::frontend
