#include "frontend/builtins/ptx_registers.h"

#include "frontend/builtins/cuda.h"

#include <llvm/IR/InlineAsm.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

std::string operandName(std::size_t number) { return "$" + std::to_string(number); }

[[noreturn]] void reject(StringRef operand) {
  throw Unmodelled{"inline assembly with the operand '" + operand.str() + "'"};
}

} // namespace

PtxRegisters::PtxRegisters(Call &call) : call_(call), scopes_(1) {
  std::size_t number = 0;
  std::size_t argument = 0;
  for (const auto &constraint :
       cast<InlineAsm>(call.site().getCalledOperand())->ParseConstraints()) {
    if (constraint.isIndirect)
      throw Unmodelled{"inline assembly with an operand in memory"};
    if (constraint.Type == InlineAsm::isClobber)
      continue;
    Value *value = constraint.Type == InlineAsm::isInput ? call[argument++] : nullptr;
    if (value != nullptr && !value->getType()->isIntOrPtrTy() &&
        !value->getType()->isFloatingPointTy())
      throw Unmodelled{"inline assembly with a vector operand"};
    scopes_.front()[operandName(number++)] = value;
    // An input whose constraint is a number shares the register of that output.
    if (unsigned tied = 0; !StringRef(constraint.Codes.front()).getAsInteger(10, tied))
      scopes_.front()[operandName(tied)] = value;
  }
}

void PtxRegisters::closeBlock() {
  if (scopes_.size() == 1)
    throw Unmodelled{"inline assembly that ends a block begun elsewhere"};
  scopes_.pop_back();
}

Value **PtxRegisters::find(StringRef name) {
  for (auto &scope : reverse(scopes_))
    if (const auto found = scope.find(name); found != scope.end())
      return &found->second;
  return nullptr;
}

Value *PtxRegisters::literal(StringRef text, Type *type) {
  std::uint64_t bits = 0;
  StringRef digits = text;
  const bool isFloat = digits.consume_front_insensitive("0f");
  if ((isFloat || digits.consume_front_insensitive("0d")) && !digits.getAsInteger(16, bits)) {
    Value *real = call_.CreateBitCast(call_.getIntN(isFloat ? 32 : 64, bits),
                                      isFloat ? call_.getFloatTy() : call_.getDoubleTy());
    return type->isFloatingPointTy() ? call_.CreateFPCast(real, type)
                                     : call_.reinterpret(real, type);
  }
  if (double real = 0; type->isFloatingPointTy() && !text.getAsDouble(real))
    return ConstantFP::get(type, real);
  const bool isNegative = digits.consume_front("-");
  if (text == "WARP_SZ")
    bits = ir::warpWidth;
  else if (digits.rtrim("uU").getAsInteger(0, bits))
    reject(text);
  return call_.reinterpret(call_.getInt64(isNegative ? -bits : bits), type);
}

Value *PtxRegisters::read(StringRef operand, Type *type) {
  if (operand.consume_front("!"))
    return call_.CreateNot(read(operand, call_.getInt1Ty()));
  Type *wanted = type != nullptr ? type : call_.getInt64Ty();
  if (Value **held = find(operand)) {
    if (*held == nullptr)
      return call_.primitive(ir::Op::Undefined, wanted);
    return type != nullptr ? call_.reinterpret(*held, type) : *held;
  }
  if (operand.consume_front("%"))
    return call_.reinterpret(
        specialRegister(call_, operand,
                        call_.getIntNTy(std::max(32U, wanted->getScalarSizeInBits()))),
        wanted);
  return literal(operand, wanted);
}

void PtxRegisters::write(StringRef operand, Value *value, Value *guard) {
  if (operand == "_" || operand.empty())
    return;
  Value **held = find(operand);
  if (held == nullptr)
    reject(operand);
  *held = guard ? call_.CreateSelect(guard, value, read(operand, value->getType())) : value;
}

Value *PtxRegisters::address(StringRef operand) {
  const auto [base, offset] = operand.trim("[]").split('+');
  Value *pointer = read(base, nullptr);
  if (call_.layout().getTypeSizeInBits(pointer->getType()) != 64)
    throw Unmodelled{"inline assembly with a 32-bit address"};
  pointer = call_.reinterpret(pointer, call_.getPtrTy());
  return offset.empty() ? pointer : call_.CreatePtrAdd(pointer, read(offset, call_.getInt64Ty()));
}

Value *PtxRegisters::result() {
  std::size_t number = 0;
  if (call_.type()->isVoidTy())
    return nullptr;
  return call_.assemble(call_.type(),
                        [&](Leaf leaf) { return read(operandName(number++), leaf.type); });
}

} // namespace lockstep::frontend
