#include "frontend/builtins/factors.h"
#include "frontend/translate/value_translator.h"
#include "ir/math_function.h"

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
using ir::ValueId;
namespace {

Op binaryOp(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add: return Op::Add;
  case Instruction::Sub: return Op::Sub;
  case Instruction::Mul: return Op::Mul;
  case Instruction::UDiv: return Op::UDiv;
  case Instruction::SDiv: return Op::SDiv;
  case Instruction::URem: return Op::URem;
  case Instruction::SRem: return Op::SRem;
  case Instruction::And: return Op::And;
  case Instruction::Or: return Op::Or;
  case Instruction::Xor: return Op::Xor;
  case Instruction::Shl: return Op::Shl;
  case Instruction::LShr: return Op::LShr;
  case Instruction::AShr: return Op::AShr;
  case Instruction::FAdd: return Op::FAdd;
  case Instruction::FSub: return Op::FSub;
  case Instruction::FMul: return Op::FMul;
  default: return Op::FDiv;
  }
}

unsigned widthOf(const Value *value) { return value->getType()->getScalarSizeInBits(); }
bool isBFloat(const Value *value) { return value->getType()->getScalarType()->isBFloatTy(); }
ir::Type laneType(const Value *value) { return scalarType(value->getType()->getScalarType()); }

} // namespace

ValueId ValueTranslator::resize(ValueId value, ir::Type type, Op extension) {
  if (typeOf(value) == type)
    return value;
  return add(ir::bitsOf(type) < ir::bitsOf(typeOf(value)) ? Op::Trunc : extension, type, {value});
}

ValueId ValueTranslator::clearAbove(ValueId value, unsigned width) {
  const ir::Type type = typeOf(value);
  if (!ir::isInteger(type) || width == ir::bitsOf(type))
    return value;
  return add(Op::And, type, {value, constant(type, maskTrailingOnes<std::uint64_t>(width))});
}

ValueId ValueTranslator::copySignAbove(ValueId value, unsigned width) {
  const ir::Type type = typeOf(value);
  if (!ir::isInteger(type) || width == ir::bitsOf(type))
    return value;
  const ValueId spare = constant(type, ir::bitsOf(type) - width);
  return add(Op::AShr, type, {add(Op::Shl, type, {value, spare}), spare});
}

ValueId ValueTranslator::lane(const Instruction &instruction, std::vector<ValueId> operands) {
  const ir::Type type = typeOf(operands.back());
  if (isa<FreezeInst, AddrSpaceCastInst>(instruction))
    return operands[0];
  if (isa<SelectInst>(instruction))
    return add(Op::Select, type, std::move(operands));
  if (isBFloat(&instruction) || isBFloat(instruction.getOperand(0)))
    throw Unmodelled{"arithmetic on __bf16"};
  switch (instruction.getOpcode()) {
  case Instruction::FNeg:
    return add(Op::Math, type, std::move(operands), std::to_underlying(ir::MathFunction::Neg));
  case Instruction::FRem:
    return add(Op::Math, type, std::move(operands), std::to_underlying(ir::MathFunction::Fmod));
  case Instruction::FCmp:
    // LLVM's predicates are the same sets of bits.
    return add(Op::FCompare, ir::Type::I1, std::move(operands),
               cast<FCmpInst>(instruction).getPredicate());
  case Instruction::ICmp: return comparison(cast<ICmpInst>(instruction), operands[0], operands[1]);
  default:
    return isa<CastInst>(instruction) ? conversion(cast<CastInst>(instruction), operands[0])
                                      : arithmetic(instruction, operands[0], operands[1]);
  }
}

ValueId ValueTranslator::arithmetic(const Instruction &instruction, ValueId a, ValueId b) {
  const Op op = binaryOp(instruction.getOpcode());
  const unsigned width = widthOf(&instruction);
  if (op == Op::SDiv || op == Op::SRem || op == Op::AShr)
    a = copySignAbove(a, width);
  if (op == Op::SDiv || op == Op::SRem)
    b = copySignAbove(b, width);
  const bool noSignedWrap = (op == Op::Add || op == Op::Sub || op == Op::Mul) &&
                            instruction.hasNoSignedWrap() && width == ir::bitsOf(typeOf(a));
  ir::Instruction made{
      .op = op, .type = typeOf(a), .noSignedWrap = noSignedWrap, .operands = {a, b}};
  if (const MDNode *factors = instruction.getMetadata(factorsMark))
    made.immediate = mdconst::extract<ConstantInt>(factors->getOperand(0))->getZExtValue();
  return clearAbove(add(std::move(made)), width);
}

ValueId ValueTranslator::comparison(const ICmpInst &instruction, ValueId a, ValueId b) {
  CmpInst::Predicate predicate = instruction.getPredicate();
  if (typeOf(a) == ir::Type::Pointer &&
      (made_[a].op == Op::Constant || made_[b].op == Op::Constant))
    declarations_.assume("no pointer argument is null");
  if (instruction.isSigned()) {
    a = copySignAbove(a, widthOf(instruction.getOperand(0)));
    b = copySignAbove(b, widthOf(instruction.getOperand(0)));
  }
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) {
    predicate = CmpInst::getSwappedPredicate(predicate);
    std::swap(a, b);
  }
  const auto compare = [&](Op op) { return add(op, ir::Type::I1, {a, b}); };
  switch (predicate) {
  case CmpInst::ICMP_EQ: return compare(Op::Eq);
  case CmpInst::ICMP_NE: return compare(Op::Ne);
  case CmpInst::ICMP_ULT: return compare(Op::ULt);
  case CmpInst::ICMP_ULE: return compare(Op::ULe);
  case CmpInst::ICMP_SLT: return compare(Op::SLt);
  default: return compare(Op::SLe);
  }
}

ValueId ValueTranslator::conversion(const CastInst &instruction, ValueId value) {
  const ir::Type type = laneType(&instruction);
  if (isa<SExtInst, SIToFPInst>(instruction))
    value = copySignAbove(value, widthOf(instruction.getOperand(0)));
  const auto rounded = [&](Op op, ir::Rounding rounding) {
    return add(op, type, {value}, std::to_underlying(rounding));
  };
  const auto fit = [&](ValueId result) { return clearAbove(result, widthOf(&instruction)); };
  switch (instruction.getOpcode()) {
  case Instruction::Trunc:
  case Instruction::ZExt: return fit(resize(value, type, Op::ZExt));
  case Instruction::SExt: return fit(resize(value, type, Op::SExt));
  case Instruction::FPToSI: return fit(rounded(Op::FloatToSigned, ir::Rounding::TowardZero));
  case Instruction::FPToUI: return fit(rounded(Op::FloatToUnsigned, ir::Rounding::TowardZero));
  case Instruction::SIToFP: return rounded(Op::SignedToFloat, ir::Rounding::Nearest);
  case Instruction::UIToFP: return rounded(Op::UnsignedToFloat, ir::Rounding::Nearest);
  case Instruction::FPTrunc:
  case Instruction::FPExt: return rounded(Op::FloatToFloat, ir::Rounding::Nearest);
  case Instruction::IntToPtr:
    return add(Op::IntToPointer, type, {resize(value, ir::Type::I64, Op::ZExt)});
  default: return fit(resize(add(Op::PointerToInt, ir::Type::I64, {value}), type, Op::ZExt));
  }
}

ValueTranslator::Lanes ValueTranslator::bitcast(const Instruction &instruction) {
  Lanes from = lanesOf(instruction.getOperand(0));
  const unsigned fromWidth = widthOf(instruction.getOperand(0));
  const unsigned toWidth = widthOf(&instruction);
  if (instruction.getType()->isPointerTy())
    return from;
  const auto retype = [&](ValueId value, ir::Type type) {
    return typeOf(value) == type ? value : add(Op::Bitcast, type, {value});
  };
  const ir::Type fromBits = scalarType(Type::getIntNTy(instruction.getContext(), fromWidth));
  const ir::Type toBits = scalarType(Type::getIntNTy(instruction.getContext(), toWidth));
  const auto shift = [&](Op op, ValueId value, unsigned by) {
    return by == 0 ? value : add(op, typeOf(value), {value, constant(typeOf(value), by)});
  };
  Lanes lanes;
  for (unsigned begin = 0; begin < from.size() * fromWidth; begin += toWidth) {
    ValueId bits = ir::none;
    for (unsigned at = begin; at < begin + toWidth; at += fromWidth - at % fromWidth) {
      ValueId part = shift(Op::LShr, retype(from[at / fromWidth], fromBits), at % fromWidth);
      part = shift(Op::Shl, resize(part, toBits, Op::ZExt), at - begin);
      bits = bits == ir::none ? part : add(Op::Or, toBits, {bits, part});
    }
    lanes.push_back(retype(clearAbove(bits, toWidth), laneType(&instruction)));
  }
  return lanes;
}

} // namespace lockstep::frontend
