#include "frontend/builtins/cuda.h"
#include "frontend/builtins/rounding.h"

namespace lockstep::frontend {
using namespace llvm;
using ir::MathFunction;
using ir::Op;
namespace {

bool isSignedName(const Call &c) { return !c.name().starts_with("__nv_u"); }

Value *convert(Call &c, ir::Rounding rounding) {
  const auto [from, to] = c.name().drop_front(StringRef("__nv_").size()).split('2');
  if (to.starts_with("half"))
    return c.CreateBitCast(c.convert(Op::FloatToFloat, c[0], c.getHalfTy(), rounding), c.type());
  Op op = Op::FloatToFloat;
  if (c.type()->isIntegerTy())
    op = to.starts_with("u") ? Op::FloatToUnsigned : Op::FloatToSigned;
  else if (c[0]->getType()->isIntegerTy())
    op = from.starts_with("u") ? Op::UnsignedToFloat : Op::SignedToFloat;
  return cudaConversion(c, op, c[0], c.type(), rounding);
}

/// The functions of libdevice that have no entry of their own.
Value *libdevice(Call &c, const BuiltinTable &math) {
  StringRef name = c.name().drop_front(StringRef("__nv_").size());
  if (const auto rounding = roundingIn(name); rounding && name.contains('2'))
    return convert(c, *rounding);
  const bool isFast = name.consume_front("fast_");
  if (c.size() > 0 && c[0]->getType()->isFloatTy())
    name.consume_back("f");
  if (const BuiltinTable::Expansion *expansion = math.find(name))
    return isFast ? c.approximation((*expansion)(c)) : (*expansion)(c);
  // Such a name is not libdevice's, but that of one of nvcc's own built-ins.
  if (name.ends_with("_impl") || c.type()->isVoidTy() ||
      any_of(c.arguments(), [](const Value *value) { return value->getType()->isPointerTy(); }))
    c.reject("of the CUDA library");
  return c.pureResult();
}

void addFloatFunctions(BuiltinTable &table) {
  for (const auto &[names, opcode] : {std::pair{"__nv_fadd_rn __nv_dadd_rn", Instruction::FAdd},
                                      {"__nv_fsub_rn __nv_dsub_rn", Instruction::FSub},
                                      {"__nv_fmul_rn __nv_dmul_rn", Instruction::FMul},
                                      {"__nv_fdiv_rn __nv_ddiv_rn", Instruction::FDiv}})
    table.add(names, [opcode](Call &c) { return c.CreateBinOp(opcode, c[0], c[1]); });
  for (const auto &[names, function] :
       {std::pair{"__nv_fsqrt_rn __nv_dsqrt_rn", MathFunction::Sqrt},
        {"__nv_frsqrt_rn", MathFunction::Rsqrt},
        {"__nv_fmaf_rn __nv_fma_rn __nv_fmaf_ieee_rn", MathFunction::Fma}})
    table.add(names, [function](Call &c) { return c.math(function, c.arguments()); });
  table.add("__nv_frcp_rn __nv_drcp_rn",
            [](Call &c) { return c.CreateFDiv(Call::real(c[0], 1), c[0]); });
  table.add("__nv_saturatef", [](Call &c) { return c.saturate(c[0]); });
  table.add("nan nanf __nv_nan __nv_nanf", [](Call &c) { return ConstantFP::getNaN(c.type()); });
  table.add("__nv_sincos* __nv_fast_sincosf", [](Call &c) {
    const bool timesPi = c.name().contains("pi");
    const auto give = [&](MathFunction function, Value *place) {
      Value *exact = c.math(function, {c[0]});
      c.storeResult(c.name().contains("fast") ? c.approximation(exact) : exact, place);
    };
    give(timesPi ? MathFunction::SinPi : MathFunction::Sin, c[1]);
    give(timesPi ? MathFunction::CosPi : MathFunction::Cos, c[2]);
    return nullptr;
  });
  table.add("__nv_llrint* __nv_llround*", [](Call &c) {
    Value *x = c.name().contains("round") ? c.math(MathFunction::Round, {c[0]}) : c[0];
    return cudaConversion(c, Op::FloatToSigned, x, c.type(), ir::Rounding::Nearest);
  });
  for (const auto &[names, classes] : {std::pair{"__nv_finitef __nv_isfinited", fcFinite},
                                       {"__nv_isinf*", fcInf},
                                       {"__nv_isnan*", fcNan}})
    table.add(names,
              [classes](Call &c) { return c.CreateZExt(c.isClass(c[0], classes), c.type()); });
  table.add("__nv_signbit*", [](Call &c) { return c.CreateZExt(c.signBit(c[0]), c.type()); });
}

void addBitCasts(BuiltinTable &table) {
  table.add("__nv_float_as_* __nv_int_as_float __nv_uint_as_float __nv_double_as_longlong "
            "__nv_longlong_as_double",
            [](Call &c) { return c.CreateBitCast(c[0], c.type()); });
  table.add("__nv_half2float",
            [](Call &c) { return c.CreateFPExt(c.CreateBitCast(c[0], c.getHalfTy()), c.type()); });
  table.add("__nv_double2hiint __nv_double2loint", [](Call &c) {
    Value *bits = c.CreateBitCast(c[0], c.getInt64Ty());
    return c.CreateTrunc(c.name().contains("hi") ? c.CreateLShr(bits, 32) : bits, c.type());
  });
  table.add("__nv_hiloint2double",
            [](Call &c) { return c.CreateBitCast(c.pack({c[1], c[0]}), c.type()); });
}

void addIntegerFunctions(BuiltinTable &table) {
  table.add("__nv_abs __nv_llabs", [](Call &c) { return c.absolute(c[0]); });
  table.add("__nv_min __nv_umin __nv_llmin __nv_ullmin",
            [](Call &c) { return c.minimum(c[0], c[1], isSignedName(c)); });
  table.add("__nv_max __nv_umax __nv_llmax __nv_ullmax",
            [](Call &c) { return c.maximum(c[0], c[1], isSignedName(c)); });
  table.add("__nv_mulhi __nv_umulhi __nv_mul64hi __nv_umul64hi",
            [](Call &c) { return c.mulHigh(c[0], c[1], isSignedName(c)); });
  table.add("__nv_mul24 __nv_umul24", [](Call &c) {
    const auto low24 = [&](Value *x) {
      return isSignedName(c) ? c.CreateAShr(c.CreateShl(x, 8), 8) : c.CreateAnd(x, 0xffffff);
    };
    Value *first = low24(c[0]);
    return c.CreateMul(first, low24(c[1]));
  });
  table.add("__nv_hadd __nv_uhadd __nv_rhadd __nv_urhadd", [](Call &c) {
    return c.average(c[0], c[1], isSignedName(c), c.name().ends_with("rhadd"));
  });
  table.add("__nv_sad __nv_usad", [](Call &c) {
    return c.CreateAdd(
        c.CreateSub(c.maximum(c[0], c[1], isSignedName(c)), c.minimum(c[0], c[1], isSignedName(c))),
        c[2]);
  });
  for (const auto &[names, op] : {std::pair{"__nv_popc*", Op::PopCount},
                                  {"__nv_clz*", Op::LeadingZeros},
                                  {"__nv_brev*", Op::BitReverse}})
    table.add(names, [op](Call &c) { return c.CreateTrunc(c.op(op, {c[0]}), c.type()); });
  table.add("__nv_ffs*", [](Call &c) {
    Value *zeros = c.CreateTrunc(c.op(Op::TrailingZeros, {c[0]}), c.type());
    return c.CreateSelect(c.CreateIsNull(c[0]), c.getInt32(0), c.CreateAdd(zeros, c.getInt32(1)));
  });
  table.add("__nv_bswap*", swapBytes);
  table.add("__nv_byte_perm", [](Call &c) { return permuteBytes(c, c[0], c[1], c[2], false); });
  table.add("llvm.nvvm.prmt", [](Call &c) { return permuteBytes(c, c[0], c[1], c[2], true); });
  table.add("llvm.nvvm.fns", [](Call &c) { return findNthSet(c, c[0], c[1], c[2]); });
}

} // namespace

void addCudaArithmetic(BuiltinTable &table) {
  BuiltinTable math;
  addMathFunctions(math);
  table.add("__nv_*", [math = std::move(math)](Call &c) { return libdevice(c, math); });
  addFloatFunctions(table);
  addBitCasts(table);
  addIntegerFunctions(table);
  table.add("__nv_cvt_*", [](Call &c) { return c.pureResult(); });
  table.add("__lockstep_random",
            [](Call &c) { return c.opaque(false, "a random number", c.type(), {}); });
}

} // namespace lockstep::frontend
