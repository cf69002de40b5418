#include "frontend/builtins/cuda.h"
#include "frontend/builtins/rounding.h"

namespace lockstep::frontend {
using namespace llvm;
using enum ir::MathFunction;
using ir::Rounding;
namespace {

/// Under the names for both precisions.
void addBoth(BuiltinTable &table, const Twine &name, const BuiltinTable::Expansion &expansion) {
  table.add("__nv_" + name + " __nv_" + name + "f", expansion);
}

Value *widened(Call &c, Value *value) { return c.CreateFPExt(value, c.getDoubleTy()); }

Value *normOfArray(Call &c) {
  Value *zero = ConstantFP::get(c.getDoubleTy(), 0);
  AllocaInst *total = addVariable(*c.site().getFunction(), zero);
  c.CreateStore(zero, total);
  c.onlyIf(c.CreateICmpSGT(c[0], c.getInt32(0)), [&] {
    c.repeat(c[0], [&](Value *index) {
      Value *next = widened(c, c.CreateLoad(c.type(), c.CreateGEP(c.type(), c[1], index)));
      c.CreateStore(c.math(Hypot, {c.CreateLoad(c.getDoubleTy(), total), next}), total);
    });
  });
  Value *norm = c.CreateLoad(c.getDoubleTy(), total);
  return c.CreateFPTrunc(
      c.name().contains("rnorm") ? c.CreateFDiv(Call::real(norm, 1), norm) : norm, c.type());
}

void addSpecialFunctions(BuiltinTable &table) {
  for (const auto &[name, function] : {std::pair{"rcbrt", Rcbrt},
                                       {"erfinv", Erfinv},
                                       {"erfcinv", Erfcinv},
                                       {"erfcx", Erfcx},
                                       {"normcdf", Normcdf},
                                       {"normcdfinv", Normcdfinv},
                                       {"cyl_bessel_i0", BesselI0},
                                       {"cyl_bessel_i1", BesselI1},
                                       {"norm3d", Norm},
                                       {"rnorm3d", ReciprocalNorm}})
    addBoth(table, name, [function](Call &c) { return c.math(function, c.arguments()); });
  for (const auto &[name, function] : {std::pair{"j", BesselJ}, {"y", BesselY}}) {
    for (const unsigned order : {0U, 1U})
      addBoth(table, name + Twine(order),
              [function, order](Call &c) { return c.math(function, {c[0], c.getInt32(order)}); });
    addBoth(table, name + Twine("n"),
            [function](Call &c) { return c.math(function, {c[1], c[0]}); });
  }
  addBoth(table, "rhypot",
          [](Call &c) { return c.math(ReciprocalNorm, {c[0], c[1], Call::real(c[0], 0)}); });
  for (const auto &[name, function] : {std::pair{"norm4d", Norm}, {"rnorm4d", ReciprocalNorm}})
    addBoth(table, name, [function](Call &c) {
      Value *pair = c.math(Hypot, {widened(c, c[0]), widened(c, c[1])});
      return c.CreateFPTrunc(c.math(function, {pair, widened(c, c[2]), widened(c, c[3])}),
                             c.type());
    });
  addBoth(table, "norm", normOfArray);
  addBoth(table, "rnorm", normOfArray);
  addBoth(table, "ilogb", [](Call &c) {
    Value *exponent = c.math(Ilogb, {c[0]});
    return c.CreateSelect(c.isNan(c[0]), Call::integer(exponent, INT32_MIN), exponent);
  });
}

} // namespace

Value *roundedArithmetic(Call &c, StringRef operation, Call::Values in, Rounding rounding) {
  const auto apply = [&](ir::MathFunction towardZero, Call::Values operands) {
    return c.math(ir::directed(towardZero, rounding), operands);
  };
  const auto fuse = [&](Call::Values operands) {
    return rounding == Rounding::Nearest ? c.math(Fma, operands) : apply(FmaTowardZero, operands);
  };
  const auto divide = [&](Value *a, Value *b) {
    return rounding == Rounding::Nearest ? c.CreateFDiv(a, b) : apply(DivideTowardZero, {a, b});
  };
  if (in.size() == 3)
    return operation == "fma" || operation == "mad" ? fuse(in) : nullptr;
  if (in.size() == 1 && operation == "sqrt")
    return rounding == Rounding::Nearest ? c.math(Sqrt, in) : apply(SqrtTowardZero, in);
  if (in.size() == 1 && operation == "rcp")
    return divide(Call::real(in[0], 1), in[0]);
  if (in.size() != 2)
    return nullptr;
  if (operation == "add" || operation == "sub")
    return fuse({in[1], Call::real(in[0], operation == "add" ? 1 : -1), in[0]});
  // Adding this zero changes no product, nor the sign of one that is zero.
  if (operation == "mul")
    return fuse({in[0], in[1], Call::real(in[0], rounding == Rounding::Down ? 0.0 : -0.0)});
  return operation == "div" ? divide(in[0], in[1]) : nullptr;
}

Value *cudaConversion(Call &c, ir::Op op, Value *value, Type *to, Rounding rounding) {
  Value *result = c.convert(op, value, to, rounding);
  if (!c.isForRun() || !to->isIntegerTy() ||
      (!to->isIntegerTy(64) && !value->getType()->isDoubleTy()))
    return result;
  return c.CreateSelect(c.isNan(value), c.getInt(APInt::getSignMask(to->getIntegerBitWidth())),
                        result);
}

void addCudaMath(BuiltinTable &table) {
  addSpecialFunctions(table);
  for (const StringRef suffix : {"_rz", "_ru", "_rd"}) {
    const auto add = [&](const Twine &name, StringRef operation) {
      table.add("__nv_" + name + suffix, [operation](Call &c) {
        return roundedArithmetic(c, operation, c.arguments(),
                                 roundingIn(c.name()).value_or(Rounding::Nearest));
      });
    };
    for (const StringRef operation : {"add", "sub", "mul", "div", "rcp", "sqrt"})
      for (const StringRef precision : {"f", "d"})
        add(precision + operation, operation);
    for (const StringRef name : {"fma", "fmaf", "fmaf_ieee"})
      add(name, "fma");
  }
}

} // namespace lockstep::frontend
