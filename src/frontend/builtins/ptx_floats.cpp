#include "frontend/builtins/ptx_step.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::MathFunction;
using ir::Op;
namespace {

constexpr unsigned halfBits = 16;

constexpr std::uint64_t bfloatMinusOne = 0xbf80;
constexpr std::uint64_t bfloatMinusZero = 0x8000;

bool isBfloat(StringRef type) { return type.starts_with("bf16"); }

bool isBits(const Value *value, std::uint64_t bits) {
  return isa<ConstantInt>(value) && cast<ConstantInt>(value)->equalsInt(bits);
}

/// Before sm_90 the headers write sums and products of bfloats as an fma. Those round alike by way
/// of a float, which other uses of it do not.
bool isSumOrProduct(ArrayRef<Value *> in) {
  return isBits(in[2], bfloatMinusZero) || any_of(in.take_front(2), [](const Value *factor) {
           return isBits(factor, bfloatOne) || isBits(factor, bfloatMinusOne);
         });
}

Value *apply(const PtxStep &step, ArrayRef<Value *> in) {
  Call &c = step.call();
  const StringRef opcode = step.opcode();
  if (const auto operation = StringSwitch<std::optional<Instruction::BinaryOps>>(opcode)
                                 .Case("add", Instruction::FAdd)
                                 .Case("sub", Instruction::FSub)
                                 .Case("mul", Instruction::FMul)
                                 .Case("div", Instruction::FDiv)
                                 .Default(std::nullopt))
    return in.size() == 2 ? c.CreateBinOp(*operation, in[0], in[1]) : nullptr;
  for (const auto &[name, function, count] : {std::tuple{"fma", MathFunction::Fma, 3U},
                                              {"min", MathFunction::Fmin, 2U},
                                              {"max", MathFunction::Fmax, 2U},
                                              {"neg", MathFunction::Neg, 1U},
                                              {"abs", MathFunction::Fabs, 1U},
                                              {"sqrt", MathFunction::Sqrt, 1U}})
    if (opcode == name && in.size() == count)
      return c.math(function, in);
  return nullptr;
}

/// On the bits of halves or bfloats.
Value *applyToBits(const PtxStep &step, SmallVector<Value *> in) {
  Call &c = step.call();
  const bool bfloats = isBfloat(step.types().back());
  if (bfloats && in.size() == 3 && !isSumOrProduct(in))
    return nullptr;
  for (Value *&value : in)
    value = bfloats ? asReal(step, value) : c.CreateBitCast(value, c.getHalfTy());
  Value *result = apply(step, in);
  if (result == nullptr)
    return nullptr;
  return bfloats ? toBfloat(c, result) : c.CreateBitCast(result, c.getInt16Ty());
}

Value *convertScalar(const PtxStep &step, Value *value, StringRef to, ir::Rounding rounding) {
  Call &c = step.call();
  if (isBfloat(to))
    return value->getType()->isFloatTy() && rounding == ir::Rounding::Nearest &&
                   !isBfloat(step.types().back())
               ? toBfloat(c, value)
               : nullptr;
  Type *type = step.typeNamed(to);
  const bool toSigned = to.starts_with("s");
  if (type == value->getType() && !step.modes().empty() && step.modes().front().ends_with("i"))
    return roundToWhole(c, value, rounding);
  Op op = Op::FloatToFloat;
  if (type->isIntegerTy())
    op = toSigned ? Op::FloatToSigned : Op::FloatToUnsigned;
  else if (!step.isFloat())
    op = step.isSigned() ? Op::SignedToFloat : Op::UnsignedToFloat;
  return step.extended(cudaConversion(c, op, value, type, rounding), toSigned);
}

} // namespace

Value *toBfloat(Call &c, Value *real) {
  Value *bits = c.CreateBitCast(real, c.getInt32Ty());
  Value *bias = c.CreateAdd(c.CreateAnd(c.CreateLShr(bits, halfBits), 1), c.getInt32(0x7fff));
  Value *rounded = c.field(c.CreateAdd(bits, bias), 1, halfBits);
  return c.CreateSelect(c.isNan(real), c.getInt16(0x7fff), rounded);
}

Value *roundToWhole(Call &c, Value *value, ir::Rounding rounding) {
  constexpr std::array functions{MathFunction::Rint, MathFunction::Trunc, MathFunction::Ceil,
                                 MathFunction::Floor};
  return c.math(functions[std::to_underlying(rounding)], {value});
}

Value *asReal(const PtxStep &step, Value *value) {
  Call &c = step.call();
  return isBfloat(step.types().back())
             ? c.CreateBitCast(c.pack({c.getInt16(0), value}), c.getFloatTy())
             : value;
}

Value *floatResult(const PtxStep &step) {
  if (!step.modes().empty() && !step.modesAre({"rn"}))
    return nullptr;
  SmallVector<Value *> in;
  for (std::size_t i = 1; i < step.size(); ++i)
    in.push_back(step.in(i));
  if (!step.type()->isIntegerTy())
    return apply(step, in);
  SmallVector<Value *> results;
  for (unsigned lane = 0; lane < step.type()->getIntegerBitWidth() / halfBits; ++lane) {
    SmallVector<Value *> parts;
    for (Value *whole : in)
      parts.push_back(step.call().field(whole, lane, halfBits));
    if (results.emplace_back(applyToBits(step, parts)) == nullptr)
      return nullptr;
  }
  return step.call().pack(results);
}

Value *conversionResult(const PtxStep &step) {
  Call &c = step.call();
  StringRef to = step.types().front();
  const bool toPair = to.consume_back("x2");
  if (step.size() != (toPair ? 3U : 2U) || step.types().back().ends_with("x2"))
    return nullptr;
  if (!to.contains('f') && !step.isFloat())
    return step.modes().empty()
               ? step.extended(c.CreateIntCast(step.in(1), step.typeNamed(to), step.isSigned()),
                               to.starts_with("s"))
               : nullptr;
  const auto rounding = StringSwitch<std::optional<ir::Rounding>>(join(step.modes(), "."))
                            .Cases({"", "rn", "rni"}, ir::Rounding::Nearest)
                            .Cases({"rz", "rzi"}, ir::Rounding::TowardZero)
                            .Cases({"rp", "rpi"}, ir::Rounding::Up)
                            .Cases({"rm", "rmi"}, ir::Rounding::Down)
                            .Default(std::nullopt);
  if (!rounding)
    return nullptr;
  Value *first = convertScalar(step, asReal(step, step.in(1)), to, *rounding);
  if (!toPair || first == nullptr)
    return first;
  // The first source goes to the upper half.
  Value *low = c.CreateBitCast(convertScalar(step, step.in(2), to, *rounding), c.getInt16Ty());
  return c.pack({low, c.CreateBitCast(first, c.getInt16Ty())});
}

} // namespace lockstep::frontend
