#include "frontend/builtins/call.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::MathFunction;
using ir::Op;
namespace {

std::string take(char *allocated) {
  const std::unique_ptr<char, void (*)(void *)> owner(allocated, std::free);
  return allocated == nullptr ? "" : allocated;
}

} // namespace

Call::Call(CallInst &site, ir::Purpose purpose)
    : Emitter(&site), site_(site), purpose_(purpose), name_(site.getCalledOperand()->getName()),
      arguments_(site.args()), type_(site.getType()) {
  if (site.hasFnAttr(builtinAttribute)) {
    name_ = site.getFnAttr(builtinAttribute).getValueAsString();
    return;
  }
  const std::string symbol = name_;
  ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(symbol.c_str()))
    return;
  name_ = take(demangler.getFunctionBaseName(nullptr, nullptr));
  const std::string list = take(demangler.getFunctionParameters(nullptr, nullptr));
  for (const StringRef type : split(StringRef(list).trim("()"), ", "))
    parameters_.push_back(type.str());
}

Value *Call::operator[](std::size_t i) const {
  if (i >= size())
    reject("with too few arguments");
  return arguments_[i];
}

StringRef Call::parameter(std::size_t i) const {
  return i < parameters_.size() ? StringRef(parameters_[i]) : "";
}

std::uint64_t Call::constant(std::size_t i) const {
  const auto *value = dyn_cast<ConstantInt>((*this)[i]);
  if (value == nullptr)
    reject("with an argument " + Twine(i + 1) + " that is not constant");
  return value->getZExtValue();
}

void Call::reject(const Twine &why) const { throw Unmodelled{("'" + name() + "' " + why).str()}; }

Value *Call::byLane(function_ref<Value *(Call &)> expand) {
  if (!type_->isVectorTy())
    return expand(*this);
  const SaveAndRestore whole(arguments_);
  const SaveAndRestore wholeType(type_, type_->getScalarType());
  const SmallVector<Value *> vectors = arguments_;
  SmallVector<Value *> results;
  for (unsigned lane = 0; lane < cast<FixedVectorType>(site_.getType())->getNumElements(); ++lane) {
    for (const auto [scalar, vector] : zip(arguments_, vectors))
      scalar = vector->getType()->isVectorTy() ? CreateExtractElement(vector, lane) : vector;
    results.push_back(expand(*this));
  }
  unsigned next = 0;
  return assemble(site_.getType()->getWithNewType(results.front()->getType()),
                  [&](Leaf) { return results[next++]; });
}

void Call::onlyIf(Value *condition, function_ref<void()> body) {
  Instruction *next = &*GetInsertPoint();
  Instruction *end = SplitBlockAndInsertIfThen(condition, next, false);
  SetInsertPoint(end);
  body();
  SetInsertPoint(next);
}

Value *Call::math(MathFunction function, Values operands) {
  using enum MathFunction;
  const bool givesInteger =
      is_contained({FrexpExponent, Ilogb, LgammaSign, RemquoQuotient}, function);
  return primitive(Op::Math, givesInteger ? getInt32Ty() : operands[0]->getType(), operands,
                   std::to_underlying(function));
}

Value *Call::approximation(Value *exact) { return math(MathFunction::Ldexp, {exact, getInt32(0)}); }

Value *Call::convert(Op op, Value *value, Type *to, ir::Rounding rounding) {
  return value->getType() == to ? value : primitive(op, to, {value}, std::to_underlying(rounding));
}

Value *Call::opaque(bool pure, const Twine &note, Type *type, Values operands) {
  return primitive({.op = Op::Opaque, .pure = pure}, type, pure ? operands : Values(), note);
}

Value *Call::pureResult() {
  // Overloads share a name, but are different functions.
  const std::string symbol = demangle(site_.getCalledOperand()->getName());
  return opaque(true, "the result of '" + symbol + "'", type_, arguments_);
}

Value *Call::minimum(Value *a, Value *b, bool isSigned) {
  if (a->getType()->isFloatingPointTy())
    return math(MathFunction::Fmin, {a, b});
  return op(isSigned ? Op::SMin : Op::UMin, {a, b});
}

Value *Call::maximum(Value *a, Value *b, bool isSigned) {
  if (a->getType()->isFloatingPointTy())
    return math(MathFunction::Fmax, {a, b});
  return op(isSigned ? Op::SMax : Op::UMax, {a, b});
}

Value *Call::mulHigh(Value *a, Value *b, bool isSigned) {
  return op(isSigned ? Op::SMulHigh : Op::UMulHigh, {a, b});
}

Value *Call::absolute(Value *value) {
  return CreateSelect(CreateIsNeg(value), CreateNeg(value), value);
}

Value *Call::signBit(Value *value) {
  return CreateIsNeg(CreateBitCast(value, getIntNTy(value->getType()->getScalarSizeInBits())));
}

Value *Call::isClass(Value *value, FPClassTest classes) {
  Type *type = value->getType();
  Value *size = math(MathFunction::Fabs, {value});
  Value *infinity = ConstantFP::getInfinity(type);
  Value *normal = ConstantFP::get(type, APFloat::getSmallestNormalized(type->getFltSemantics()));
  Value *zero = real(value, 0);
  Value *result = (classes & fcNan) != 0 ? isNan(value) : getFalse();
  const auto include = [&](FPClassTest kind, Value *test) {
    if ((classes & kind) == 0)
      return;
    if ((classes & kind) != kind)
      test = CreateAnd(test, (classes & kind & fcNegative) != 0 ? signBit(value)
                                                                : CreateNot(signBit(value)));
    result = CreateOr(result, test);
  };
  include(fcInf, CreateFCmpOEQ(size, infinity));
  include(fcNormal, CreateAnd(CreateFCmpOGE(size, normal), CreateFCmpOLT(size, infinity)));
  include(fcSubnormal, CreateAnd(CreateFCmpOGT(size, zero), CreateFCmpOLT(size, normal)));
  include(fcZero, CreateFCmpOEQ(size, zero));
  return result;
}

Value *Call::saturate(Value *value) {
  return minimum(maximum(value, real(value, 0), true), real(value, 1), true);
}

Value *Call::average(Value *a, Value *b, bool isSigned, bool roundUp) {
  Value *half = isSigned ? CreateAShr(CreateXor(a, b), 1) : CreateLShr(CreateXor(a, b), 1);
  return roundUp ? CreateSub(CreateOr(a, b), half) : CreateAdd(CreateAnd(a, b), half);
}

Value *Call::funnelShift(Value *high, Value *low, Value *count, bool left) {
  const std::int64_t width = high->getType()->getIntegerBitWidth();
  Value *near = CreateAnd(count, width - 1);
  // A shift by the whole width gives zero here.
  Value *far = CreateSub(integer(count, width), near);
  return CreateOr(CreateShl(high, left ? near : far), CreateLShr(low, left ? far : near));
}

Value *Call::field(Value *word, unsigned index, unsigned width) {
  const unsigned shift = index * width;
  if (const auto *known = dyn_cast<ConstantInt>(word))
    return getInt(known->getValue().extractBits(width, shift));
  return CreateTrunc(shift == 0 ? word : CreateLShr(word, shift), getIntNTy(width));
}

Value *Call::pack(Values fields) {
  const std::size_t width = fields.front()->getType()->getIntegerBitWidth();
  Type *type = getIntNTy(width * fields.size());
  Value *word = CreateZExt(fields.front(), type);
  for (std::size_t i = 1; i < fields.size(); ++i)
    word = CreateOr(word, CreateShl(CreateZExt(fields[i], type), i * width));
  return word;
}

Value *Call::isInSpace(Value *pointer, unsigned addressSpace) {
  return CreateCall(
      site_.getModule()->getOrInsertFunction(spaceTestName, FunctionType::get(getInt1Ty(), true)),
      {pointer, getInt32(addressSpace)});
}

Value *Call::atomic(ir::AtomicOp op, Values operands, ir::Scope scope, ir::Order order) {
  Type *type = operands[1]->getType();
  return primitive({.op = Op::Atomic,
                    .scope = scope,
                    .order = order,
                    .alignment = static_cast<std::uint16_t>(layout().getTypeStoreSize(type)),
                    .immediate = std::to_underlying(op)},
                   type, operands);
}

Value *Call::fence(ir::Scope scope, ir::Order order, ir::Spaces spaces) {
  return primitive({.op = Op::Fence, .scope = scope, .order = order, .spaces = spaces},
                   getVoidTy());
}

Value *Call::barrier(ir::Spaces spaces) {
  return primitive({.op = Op::Barrier, .spaces = spaces}, getVoidTy());
}

Value *Call::texelAddress(StringRef image, Value *xBytes, Value *y, Value *z) {
  Value *pointer = primitive({.op = Op::Address}, getPtrTy(), {}, image);
  std::uint64_t stride = ir::imageTexelBytes;
  for (Value *coordinate : {y, z}) {
    stride <<= ir::imageCoordinateBits;
    if (coordinate != nullptr)
      pointer = CreateGEP(ArrayType::get(getInt8Ty(), stride), pointer, coordinate);
  }
  return CreateGEP(getInt8Ty(), pointer, xBytes);
}

void Call::storeResult(Value *value, Value *pointer) {
  storeScalars(value, pointer, layout().getABITypeAlign(value->getType()));
}

void Call::assume(const Twine &text) {
  primitive({.op = Op::Assume}, getVoidTy(), {getTrue()}, text);
}

Value *Call::integer(const Value *like, std::int64_t value) {
  return ConstantInt::get(like->getType(),
                          APInt(64, value, true).trunc(like->getType()->getScalarSizeInBits()));
}

Value *Call::real(const Value *like, double value) {
  return ConstantFP::get(like->getType(), value);
}

void BuiltinTable::add(const Twine &names, const Expansion &expansion) {
  const std::string list = names.str();
  for (const StringRef name : split(list, ' '))
    expansions_[name] = expansion;
}

void BuiltinTable::addByLane(const Twine &names, const Expansion &expansion) {
  add(names, [expansion](Call &call) { return call.byLane(expansion); });
}

const BuiltinTable::Expansion *BuiltinTable::find(StringRef name) const {
  auto found = expansions_.find(name);
  for (; found == expansions_.end() && !name.empty(); name = name.drop_back())
    found = expansions_.find(name.str() + "*");
  return found == expansions_.end() ? nullptr : &found->second;
}

} // namespace lockstep::frontend
