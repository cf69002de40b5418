#include "frontend/builtins/ptx_step.h"

#include <llvm/ADT/StringSwitch.h>

namespace lockstep::frontend {
using namespace llvm;

PtxStep::PtxStep(Call &call, PtxRegisters &registers, const PtxStatement &statement, Value *guard)
    : call_(call), registers_(registers), statement_(statement), guard_(guard) {
  for (const StringRef modifier : statement.modifiers())
    (typeNamed(modifier) != nullptr ? types_ : modes_).push_back(modifier);
}

Type *PtxStep::typeNamed(StringRef name) const {
  if (unsigned width = 0;
      name.find_first_of("bsu") == 0 && !name.drop_front().getAsInteger(10, width))
    return is_contained({8U, 16U, 32U, 64U}, width) ? call_.getIntNTy(width) : nullptr;
  return StringSwitch<Type *>(name)
      .Case("pred", call_.getInt1Ty())
      .Case("f16", call_.getHalfTy())
      .Case("f32", call_.getFloatTy())
      .Case("f64", call_.getDoubleTy())
      .Case("bf16", call_.getInt16Ty())
      .Cases({"f16x2", "bf16x2"}, call_.getInt32Ty())
      .Default(nullptr);
}

Type *PtxStep::type() const {
  if (types_.empty())
    reject();
  return typeNamed(types_.back());
}

StringRef PtxStep::operand(std::size_t i) const {
  if (i >= size())
    reject();
  return statement_.operands[i];
}

std::vector<std::string> PtxStep::elements(std::size_t i) const {
  return splitPtxList(operand(i).trim("{}"));
}

Value *PtxStep::address(std::size_t i) const {
  // The source of a copy is in the second space that it names.
  return registers_.address(operand(i), has("shared") && (opcode() != "cp" || i == 0));
}

void PtxStep::setBoth(std::pair<Value *, Value *> values) const {
  const auto [first, second] = operand(0).split('|');
  if (values.second == nullptr && !second.empty())
    reject();
  set(first, values.first);
  set(second, values.second);
}

Value *PtxStep::extended(Value *value, bool isSigned) const {
  return value->getType()->isIntegerTy() && isSigned ? call_.CreateSExt(value, call_.getInt64Ty())
                                                     : value;
}

ir::Scope PtxStep::scope() const { return has("cta") ? ir::Scope::Group : ir::Scope::Device; }

ir::Order PtxStep::order() const {
  if (has("acquire") || has("release"))
    return has("acquire") ? ir::Order::Acquire : ir::Order::Release;
  return has("acq_rel") || opcode() == "fence" || opcode() == "membar" ? ir::Order::AcquireRelease
                                                                       : ir::Order::Relaxed;
}

void PtxStep::reject() const { throw Unmodelled{"inline assembly '" + statement_.name + "'"}; }

} // namespace lockstep::frontend
