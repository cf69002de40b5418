#include "frontend/builtins/call.h"
#include "frontend/builtins/factors.h"
#include "frontend/builtins/rounding.h"

#include <numbers>

namespace lockstep::frontend {
using namespace llvm;
using ir::MathFunction;
using ir::Op;
namespace {

unsigned widthOf(const Value *value) { return value->getType()->getScalarSizeInBits(); }

Value *largest(Call &c, unsigned width, bool isSigned) {
  return c.getInt(isSigned ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width));
}

/// The signed limit on the side that `isLow` names.
Value *signedLimit(Call &c, Value *isLow, unsigned width) {
  return c.CreateSelect(isLow, c.getInt(APInt::getSignedMinValue(width)), largest(c, width, true));
}

Value *saturatedSum(Call &c, Value *a, Value *b, bool adds, bool isSigned) {
  if (!isSigned)
    return adds ? c.CreateAdd(a, c.minimum(b, c.CreateNot(a), false))
                : c.CreateSub(a, c.minimum(b, a, false));
  Value *result = adds ? c.CreateAdd(a, b) : c.CreateSub(a, b);
  Value *moved = adds ? c.CreateICmpSLT(result, a) : c.CreateICmpSGT(result, a);
  return c.CreateSelect(c.CreateXor(moved, c.CreateIsNeg(b)),
                        signedLimit(c, c.CreateIsNeg(a), widthOf(result)), result);
}

/// Adds in two words, and saturates unless the high one only extends the low one.
Value *saturatedProductSum(Call &c) {
  const unsigned width = widthOf(c[0]);
  const auto extension = [&](Value *low) {
    return c.isSigned() ? c.CreateAShr(low, width - 1) : Call::integer(low, 0);
  };
  Value *low = c.CreateAdd(c.CreateMul(c[0], c[1]), c[2]);
  Value *high = c.CreateAdd(c.CreateAdd(c.mulHigh(c[0], c[1], c.isSigned()), extension(c[2])),
                            c.CreateZExt(c.CreateICmpULT(low, c[2]), c.type()));
  return c.CreateSelect(c.CreateICmpEQ(high, extension(low)), low,
                        c.isSigned() ? signedLimit(c, c.CreateIsNeg(high), width)
                                     : largest(c, width, false));
}

Value *product24(Call &c) {
  c.assume("the operands of mul24 and mad24 fit in 24 bits");
  Value *product = c.CreateMul(c[0], c[1]);
  const Factors factors = c.isSigned() ? Factors::Signed24 : Factors::Unsigned24;
  cast<Instruction>(product)->setMetadata(
      factorsMark,
      MDNode::get(c.getContext(), ConstantAsMetadata::get(c.getInt8(std::to_underlying(factors)))));
  return c.size() == 3 ? c.CreateAdd(product, c[2]) : product;
}

/// Of two vectors of four bytes, which may be packed in words. A third argument is added, and the
/// sum saturates.
Value *integerDot(Call &c) {
  const StringRef packedSigns = c.name().split("packed_").second;
  const auto isSigned = [&](unsigned i) {
    return packedSigns.empty() ? c.isSigned(i) : packedSigns[i] == 's';
  };
  const auto byte = [&](unsigned i, unsigned lane) {
    return c.CreateIntCast(packedSigns.empty() ? c.CreateExtractElement(c[i], lane)
                                               : c.field(c[i], lane, 8),
                           c.type(), isSigned(i));
  };
  Value *sum = c.getInt32(0);
  for (unsigned lane = 0; lane < 4; ++lane) {
    Value *first = byte(0, lane);
    sum = c.CreateAdd(sum, c.CreateMul(first, byte(1, lane)));
  }
  return c.size() == 2 ? sum : saturatedSum(c, sum, c[2], true, isSigned(0) || isSigned(1));
}

void addIntegerFunctions(BuiltinTable &table) {
  table.addByLane("abs", [](Call &c) { return c.isSigned() ? c.absolute(c[0]) : c[0]; });
  table.addByLane("abs_diff", [](Call &c) {
    return c.CreateSub(c.maximum(c[0], c[1], c.isSigned()), c.minimum(c[0], c[1], c.isSigned()));
  });
  table.addByLane("add_sat sub_sat", [](Call &c) {
    return saturatedSum(c, c[0], c[1], c.name() == "add_sat", c.isSigned());
  });
  table.addByLane("llvm.sadd.sat.* llvm.uadd.sat.* llvm.ssub.sat.* llvm.usub.sat.*", [](Call &c) {
    return saturatedSum(c, c[0], c[1], c.name().contains("add"), c.name().starts_with("llvm.s"));
  });
  table.addByLane("mad_sat", saturatedProductSum);
  table.addByLane("hadd rhadd",
                  [](Call &c) { return c.average(c[0], c[1], c.isSigned(), c.name() == "rhadd"); });
  table.addByLane("min", [](Call &c) { return c.minimum(c[0], c[1], c.isSigned()); });
  table.addByLane("max", [](Call &c) { return c.maximum(c[0], c[1], c.isSigned()); });
  table.addByLane("clamp", [](Call &c) {
    return c.minimum(c.maximum(c[0], c[1], c.isSigned()), c[2], c.isSigned());
  });
  table.addByLane("clz", [](Call &c) { return c.op(Op::LeadingZeros, {c[0]}); });
  table.addByLane("ctz", [](Call &c) { return c.op(Op::TrailingZeros, {c[0]}); });
  table.addByLane("popcount", [](Call &c) { return c.op(Op::PopCount, {c[0]}); });
  table.addByLane("bit_reverse", [](Call &c) { return c.op(Op::BitReverse, {c[0]}); });
  table.addByLane("mul_hi", [](Call &c) { return c.mulHigh(c[0], c[1], c.isSigned()); });
  table.addByLane("mad_hi",
                  [](Call &c) { return c.CreateAdd(c.mulHigh(c[0], c[1], c.isSigned()), c[2]); });
  table.addByLane("mul24 mad24", product24);
  table.addByLane("rotate", [](Call &c) { return c.funnelShift(c[0], c[0], c[1], true); });
  table.addByLane("upsample", [](Call &c) {
    return c.CreateOr(c.CreateShl(c.CreateZExt(c[0], c.type()), widthOf(c[0])),
                      c.CreateZExt(c[1], c.type()));
  });
  table.add("dot_acc_sat dot_4x8* dot_acc_sat_4x8*", integerDot);
  table.add("bitfield_* amd_* arm_dot*", [](Call &c) { return c.pureResult(); });
}

void addCommonFunctions(BuiltinTable &table) {
  constexpr double radiansPerDegree = std::numbers::pi / 180;
  table.addByLane("degrees", [](Call &c) {
    return c.CreateFMul(c[0], Call::real(c[0], 1 / radiansPerDegree));
  });
  table.addByLane("radians",
                  [](Call &c) { return c.CreateFMul(c[0], Call::real(c[0], radiansPerDegree)); });
  table.addByLane("mix", [](Call &c) {
    return c.CreateFAdd(c[0], c.CreateFMul(c.CreateFSub(c[1], c[0]), c[2]));
  });
  table.addByLane("step", [](Call &c) {
    return c.CreateSelect(c.CreateFCmpOLT(c[1], c[0]), Call::real(c[0], 0), Call::real(c[0], 1));
  });
  table.addByLane("smoothstep", [](Call &c) {
    Value *t = c.saturate(c.CreateFDiv(c.CreateFSub(c[2], c[0]), c.CreateFSub(c[1], c[0])));
    return c.CreateFMul(c.CreateFMul(t, t), c.CreateFSub(Call::real(t, 3), c.CreateFAdd(t, t)));
  });
  table.addByLane("sign", [](Call &c) {
    Value *zero = Call::real(c[0], 0);
    return c.CreateSelect(c.CreateFCmpONE(c[0], zero),
                          c.math(MathFunction::Copysign, {Call::real(c[0], 1), c[0]}),
                          c.CreateSelect(c.isNan(c[0]), zero, c[0]));
  });
}

Value *dot(Call &c, Value *a, Value *b) {
  Value *sum = nullptr;
  for (const auto [x, y] : zip(c.scalars(a), c.scalars(b)))
    sum = sum ? c.CreateFAdd(sum, c.CreateFMul(x, y)) : c.CreateFMul(x, y);
  return sum;
}

Value *length(Call &c, Value *vector) {
  return c.math(MathFunction::Sqrt, {dot(c, vector, vector)});
}

Value *cross(Call &c) {
  const SmallVector<Value *> a = c.scalars(c[0]);
  const SmallVector<Value *> b = c.scalars(c[1]);
  unsigned lane = 0;
  return c.assemble(c.type(), [&](Leaf) {
    const unsigned i = ++lane % 3;
    const unsigned j = (i + 1) % 3;
    return lane > 3 ? Call::real(a[0], 0)
                    : c.CreateFSub(c.CreateFMul(a[i], b[j]), c.CreateFMul(a[j], b[i]));
  });
}

void addGeometricFunctions(BuiltinTable &table) {
  table.add("dot",
            [](Call &c) { return c.type()->isIntegerTy() ? integerDot(c) : dot(c, c[0], c[1]); });
  table.add("cross", cross);
  table.add("length fast_length", [](Call &c) { return length(c, c[0]); });
  table.add("distance fast_distance", [](Call &c) { return length(c, c.CreateFSub(c[0], c[1])); });
  table.add("normalize fast_normalize", [](Call &call) {
    Value *size = length(call, call[0]);
    Value *isZero = call.CreateFCmpOEQ(size, Call::real(size, 0));
    return call.byLane(
        [&](Call &c) { return c.CreateSelect(isZero, c[0], c.CreateFDiv(c[0], size)); });
  });
}

/// True is 1 in a scalar and all ones in a vector.
Value *truth(Call &c, Value *condition) {
  return c.CreateIntCast(condition, c.type(), c.site().getType()->isVectorTy());
}

Value *shuffle(Call &call) {
  SmallVector<Value *> lanes;
  for (Value *vector : call.arguments().drop_back())
    lanes.append(call.scalars(vector));
  const SmallVector<Value *> mask = call.scalars(call.arguments().back());
  unsigned next = 0;
  return call.assemble(call.type(), [&](Leaf) {
    Value *index = call.CreateAnd(mask[next++], lanes.size() - 1);
    Value *chosen = lanes[0];
    for (unsigned i = 1; i < lanes.size(); ++i)
      chosen =
          call.CreateSelect(call.CreateICmpEQ(index, Call::integer(index, i)), lanes[i], chosen);
    return chosen;
  });
}

void addRelationalFunctions(BuiltinTable &table) {
  for (const auto &[name, predicate] : {std::pair{"isequal", CmpInst::FCMP_OEQ},
                                        {"isnotequal", CmpInst::FCMP_UNE},
                                        {"isgreater", CmpInst::FCMP_OGT},
                                        {"isgreaterequal", CmpInst::FCMP_OGE},
                                        {"isless", CmpInst::FCMP_OLT},
                                        {"islessequal", CmpInst::FCMP_OLE},
                                        {"islessgreater", CmpInst::FCMP_ONE},
                                        {"isordered", CmpInst::FCMP_ORD},
                                        {"isunordered", CmpInst::FCMP_UNO}})
    table.addByLane(name,
                    [predicate](Call &c) { return truth(c, c.CreateFCmp(predicate, c[0], c[1])); });
  for (const auto &[name, classes] : {std::pair{"isfinite", fcFinite},
                                      {"isinf", fcInf},
                                      {"isnan", fcNan},
                                      {"isnormal", fcNormal}})
    table.addByLane(name, [classes](Call &c) { return truth(c, c.isClass(c[0], classes)); });
  table.addByLane("signbit", [](Call &c) { return truth(c, c.signBit(c[0])); });
  table.add("any all", [](Call &c) {
    SmallVector<Value *> signs = c.scalars(c[0]);
    for (Value *&sign : signs)
      sign = c.CreateIsNeg(sign);
    return truth(c, c.name() == "any" ? c.CreateOr(signs) : c.CreateAnd(signs));
  });
  table.addByLane("bitselect", [](Call &c) {
    const auto bits = [&](int i) { return c.CreateBitCast(c[i], c.getIntNTy(widthOf(c[i]))); };
    return c.CreateBitCast(
        c.CreateOr(c.CreateAnd(bits(0), c.CreateNot(bits(2))), c.CreateAnd(bits(1), bits(2))),
        c.type());
  });
  table.addByLane("select", [](Call &c) {
    return c.CreateSelect(c.site().getType()->isVectorTy() ? c.CreateIsNeg(c[2])
                                                           : c.CreateIsNotNull(c[2]),
                          c[1], c[0]);
  });
  table.add("shuffle shuffle2", shuffle);
}

Value *convertInteger(Call &c, bool toSigned) {
  Value *value = c[0];
  const unsigned from = widthOf(value);
  const unsigned to = c.type()->getIntegerBitWidth();
  if (c.name().contains("_sat")) {
    if (c.isSigned() && (!toSigned || to < from))
      value = c.maximum(
          value, c.getInt(toSigned ? APInt::getSignedMinValue(to).sext(from) : APInt(from, 0)),
          true);
    if (const unsigned valueBits = to - (toSigned ? 1 : 0);
        valueBits < from - (c.isSigned() ? 1 : 0))
      value = c.minimum(value, c.getInt(APInt::getLowBitsSet(from, valueBits)), c.isSigned());
  }
  return c.CreateIntCast(value, c.type(), c.isSigned());
}

Value *convert(Call &c) {
  const bool fromFloat = c[0]->getType()->isFloatingPointTy();
  if (c.type()->isFloatingPointTy()) {
    const Op fromInteger = c.isSigned() ? Op::SignedToFloat : Op::UnsignedToFloat;
    return c.convert(fromFloat ? Op::FloatToFloat : fromInteger, c[0], c.type(),
                     roundingIn(c.name()).value_or(ir::Rounding::Nearest));
  }
  const bool toSigned = !c.name().starts_with("convert_u");
  if (!fromFloat)
    return convertInteger(c, toSigned);
  return c.convert(toSigned ? Op::FloatToSigned : Op::FloatToUnsigned, c[0], c.type(),
                   roundingIn(c.name()).value_or(ir::Rounding::TowardZero));
}

} // namespace

void addOpenCLArithmetic(BuiltinTable &table) {
  addIntegerFunctions(table);
  addCommonFunctions(table);
  addGeometricFunctions(table);
  addRelationalFunctions(table);
  table.addByLane("convert_*", convert);
}

} // namespace lockstep::frontend
