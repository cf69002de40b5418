#include "frontend/builtins/call.h"

namespace lockstep::frontend {
using namespace llvm;
using enum ir::MathFunction;
namespace {

constexpr std::initializer_list<std::pair<const char *, ir::MathFunction>> direct{
    {"fabs", Fabs},      {"floor", Floor},
    {"ceil", Ceil},      {"trunc", Trunc},
    {"rint", Rint},      {"nearbyint", Rint},
    {"roundeven", Rint}, {"round", Round},
    {"sqrt", Sqrt},      {"rsqrt", Rsqrt},
    {"cbrt", Cbrt},      {"exp", Exp},
    {"exp2", Exp2},      {"exp10", Exp10},
    {"expm1", Expm1},    {"log", Log},
    {"log2", Log2},      {"log10", Log10},
    {"log1p", Log1p},    {"logb", Logb},
    {"sin", Sin},        {"cos", Cos},
    {"tan", Tan},        {"asin", Asin},
    {"acos", Acos},      {"atan", Atan},
    {"sinh", Sinh},      {"cosh", Cosh},
    {"tanh", Tanh},      {"asinh", Asinh},
    {"acosh", Acosh},    {"atanh", Atanh},
    {"sinpi", SinPi},    {"cospi", CosPi},
    {"tanpi", TanPi},    {"erf", Erf},
    {"erfc", Erfc},      {"tgamma", Tgamma},
    {"lgamma", Lgamma},  {"ilogb", Ilogb},
    {"fmin", Fmin},      {"fmax", Fmax},
    {"minnum", Fmin},    {"maxnum", Fmax},
    {"fmod", Fmod},      {"remainder", Remainder},
    {"pow", Pow},        {"atan2", Atan2},
    {"hypot", Hypot},    {"copysign", Copysign},
    {"fdim", Fdim},      {"nextafter", Nextafter},
    {"ldexp", Ldexp},    {"scalbn", Ldexp},
    {"pown", Pown},      {"powi", Pown},
    {"rootn", Rootn},    {"fma", Fma},
    {"fmuladd", Fma},    {"powr", Powr},
    {"asinpi", AsinPi},  {"acospi", AcosPi},
    {"atanpi", AtanPi},  {"atan2pi", Atan2Pi}};

/// A function that stores one result through its last argument and returns another.
BuiltinTable::Expansion twoResults(ir::MathFunction returned, ir::MathFunction stored) {
  return [=](Call &call) {
    const auto apply = [&](ir::MathFunction function) {
      return call.byLane([&](Call &c) { return c.math(function, c.arguments().drop_back()); });
    };
    call.storeResult(apply(stored), call.arguments().back());
    return apply(returned);
  };
}

Value *isInfinite(Call &call, Value *x) { return call.isClass(x, fcInf); }

Value *modf(Call &call) {
  call.storeResult(call.byLane([](Call &c) { return c.math(Trunc, {c[0]}); }), call[1]);
  return call.byLane([](Call &c) {
    Value *rest = c.CreateFSub(c[0], c.math(Trunc, {c[0]}));
    return c.math(Copysign, {c.CreateSelect(isInfinite(c, c[0]), Call::real(rest, 0), rest), c[0]});
  });
}

Value *fract(Call &call) {
  call.storeResult(call.byLane([](Call &c) { return c.math(Floor, {c[0]}); }), call[1]);
  return call.byLane([](Call &c) {
    APFloat belowOne(c.type()->getFltSemantics(), 1);
    belowOne.next(true);
    Value *rest = c.math(
        Fmin, {c.CreateFSub(c[0], c.math(Floor, {c[0]})), ConstantFP::get(c.type(), belowOne)});
    rest = c.CreateSelect(isInfinite(c, c[0]), c.math(Copysign, {Call::real(rest, 0), c[0]}), rest);
    return c.CreateSelect(c.CreateFCmpUEQ(c[0], Call::real(rest, 0)), c[0], rest);
  });
}

Value *byMagnitude(Call &c) {
  const bool larger = c.name() == "maxmag";
  Value *x = c.math(Fabs, {c[0]});
  Value *y = c.math(Fabs, {c[1]});
  if (!larger)
    std::swap(x, y);
  return c.CreateSelect(
      c.CreateFCmpOGT(x, y), c[0],
      c.CreateSelect(c.CreateFCmpOGT(y, x), c[1], c.math(larger ? Fmax : Fmin, {c[0], c[1]})));
}

Value *withOverflow(Call &c) {
  const StringRef operation = c.name().drop_front(StringRef("llvm.").size());
  const bool isSigned = operation.starts_with("s");
  Value *result = nullptr;
  Value *overflow = nullptr;
  if (operation.substr(1, 3) == "mul") {
    result = c.CreateMul(c[0], c[1]);
    Value *expected = isSigned ? c.CreateAShr(result, result->getType()->getIntegerBitWidth() - 1)
                               : Call::integer(result, 0);
    overflow = c.CreateICmpNE(c.mulHigh(c[0], c[1], isSigned), expected);
  } else {
    const bool adds = operation.substr(1, 3) == "add";
    result = adds ? c.CreateAdd(c[0], c[1]) : c.CreateSub(c[0], c[1]);
    overflow = c.CreateICmp(isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, adds ? result : c[0],
                            adds ? c[0] : result);
    if (isSigned)
      overflow = c.CreateXor(overflow, c.CreateIsNeg(c[1]));
  }
  return c.CreateInsertValue(c.CreateInsertValue(PoisonValue::get(c.type()), result, 0), overflow,
                             1);
}

void addIntegerIntrinsics(BuiltinTable &table) {
  using ir::Op;
  for (const auto &[name, op] : {std::pair{"llvm.smin.*", Op::SMin},
                                 {"llvm.smax.*", Op::SMax},
                                 {"llvm.umin.*", Op::UMin},
                                 {"llvm.umax.*", Op::UMax}})
    table.addByLane(name, [op](Call &c) { return c.op(op, {c[0], c[1]}); });
  for (const auto &[name, op] : {std::pair{"llvm.ctpop.*", Op::PopCount},
                                 {"llvm.ctlz.*", Op::LeadingZeros},
                                 {"llvm.cttz.*", Op::TrailingZeros},
                                 {"llvm.bitreverse.*", Op::BitReverse}})
    table.addByLane(name, [op](Call &c) { return c.op(op, {c[0]}); });
  table.addByLane("llvm.abs.*", [](Call &c) { return c.absolute(c[0]); });
  table.addByLane("llvm.bswap.*", swapBytes);
  table.addByLane("llvm.fshl.* llvm.fshr.*", [](Call &c) {
    return c.funnelShift(c[0], c[1], c[2], c.name().starts_with("llvm.fshl"));
  });
  table.add("llvm.sadd.with.* llvm.uadd.with.* llvm.ssub.with.* llvm.usub.with.* llvm.smul.with.* "
            "llvm.umul.with.*",
            withOverflow);
}

} // namespace

Value *swapBytes(Call &c) {
  const unsigned width = c.type()->getIntegerBitWidth();
  Value *result = Call::integer(c[0], 0);
  for (unsigned at = 0; at < width; at += 8)
    result =
        c.CreateOr(result, c.CreateShl(c.CreateAnd(c.CreateLShr(c[0], at), 0xff), width - 8 - at));
  return result;
}

void addMathFunctions(BuiltinTable &table) {
  for (const auto &[name, function] : direct) {
    table.addByLane(name, [function](Call &c) { return c.math(function, c.arguments()); });
    table.addByLane(Twine("native_") + name + " half_" + name, [function](Call &c) {
      return c.approximation(c.math(function, c.arguments()));
    });
  }
  table.addByLane("mad", [](Call &c) { return c.CreateFAdd(c.CreateFMul(c[0], c[1]), c[2]); });
  table.addByLane("native_divide half_divide fdivide",
                  [](Call &c) { return c.approximation(c.CreateFDiv(c[0], c[1])); });
  table.addByLane("native_recip half_recip",
                  [](Call &c) { return c.approximation(c.CreateFDiv(Call::real(c[0], 1), c[0])); });
  table.addByLane("maxmag minmag", byMagnitude);
  table.add("nan", [](Call &c) { return ConstantFP::getNaN(c.type()); });
  table.add("sincos", twoResults(Sin, Cos));
  table.add("frexp", twoResults(FrexpFraction, FrexpExponent));
  table.add("remquo", twoResults(Remainder, RemquoQuotient));
  table.add("lgamma_r", twoResults(Lgamma, LgammaSign));
  table.add("modf", modf);
  table.add("fract", fract);
}

void addIntrinsics(BuiltinTable &table) {
  for (const auto &[name, function] : direct)
    table.addByLane(Twine("llvm.") + name + ".*",
                    [function](Call &c) { return c.math(function, c.arguments()); });
  table.addByLane("llvm.lround.* llvm.llround.* llvm.lrint.* llvm.llrint.*", [](Call &c) {
    Value *whole = c.math(c.name().contains("round") ? Round : Rint, {c[0]});
    return c.CreateFPToSI(whole, c.type());
  });
  addIntegerIntrinsics(table);
  table.addByLane("llvm.is.fpclass.*",
                  [](Call &c) { return c.isClass(c[0], static_cast<FPClassTest>(c.constant(1))); });
  table.add("llvm.memcpy.* llvm.memmove.* llvm.memset.*", [](Call &c) {
    return c.statement(c.name().starts_with("llvm.memset") ? ir::Op::Set : ir::Op::Copy,
                       {c[0], c[1], c.CreateZExt(c[2], c.getInt64Ty())});
  });
  table.add("llvm.expect.* llvm.launder.* llvm.annotation.* llvm.ptr.annotation.*",
            [](Call &c) { return c[0]; });
  table.add("llvm.is.constant.*", [](Call &c) { return c.getFalse(); });
  table.add("llvm.lifetime.* llvm.invariant.* llvm.prefetch.* llvm.var.annotation.* llvm.donothing",
            [](Call &c) { return c.type()->isVoidTy() ? nullptr : PoisonValue::get(c.type()); });
  table.add("llvm.trap", [](Call &c) {
    return c.primitive({.op = ir::Op::Assert}, c.getVoidTy(), {c.getFalse()}, trapNote);
  });
  table.add("llvm.debugtrap llvm.ubsantrap __assertfail",
            [](Call &c) { return c.statement(ir::Op::Assert, {c.getFalse()}); });
}

} // namespace lockstep::frontend
