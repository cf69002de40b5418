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

PtxRegisters::PtxRegisters(Call &call, bool inVariables)
    : call_(call), inVariables_(inVariables), scopes_(1) {
  const SmallVector<Leaf> outputs = leavesOf(call.layout(), call.type());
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
    // An immediate is written into the text as a signed number, whatever width it is used at.
    if (const auto *known = dyn_cast_or_null<ConstantInt>(value);
        known != nullptr && known->getBitWidth() > 1 &&
        is_contained({"n", "i"}, StringRef(constraint.Codes.front())))
      value = call.getInt64(known->getSExtValue());
    const std::size_t own = number++;
    scopes_.front()[operandName(own)] =
        value ? Register{.value = value, .isPredicate = value->getType()->isIntegerTy(1)}
              : makeRegister(outputs[own].type);
    // An input whose constraint is a number shares the register of that output.
    if (unsigned tied = 0; !StringRef(constraint.Codes.front()).getAsInteger(10, tied))
      write(operandName(tied), value, nullptr);
  }
}

PtxRegisters::Register PtxRegisters::makeRegister(Type *type) {
  Register made{.isPredicate = type->isIntegerTy(1)};
  if (inVariables_)
    made.variable =
        Emitter(&call_.site().getFunction()->getEntryBlock().front()).CreateAlloca(type);
  return made;
}

void PtxRegisters::declare(StringRef name, bool isPredicate) {
  constexpr unsigned maxRegisters = 1024;
  Type *type = isPredicate ? call_.getInt1Ty() : call_.getInt64Ty();
  const auto [stem, range] = name.split('<');
  unsigned count = 0;
  if (range.empty())
    scopes_.back()[name] = makeRegister(type);
  else if (range.drop_back().getAsInteger(10, count) || count > maxRegisters)
    reject(name);
  for (unsigned i = 0; i < count; ++i)
    scopes_.back()[stem.str() + std::to_string(i)] = makeRegister(type);
}

bool PtxRegisters::isPredicate(StringRef operand) {
  const Register *held = find(operand.ltrim('!'));
  return held != nullptr && held->isPredicate;
}

void PtxRegisters::closeBlock() {
  if (scopes_.size() == 1)
    throw Unmodelled{"inline assembly that ends a block begun elsewhere"};
  scopes_.pop_back();
}

PtxRegisters::Register *PtxRegisters::find(StringRef name) {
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
  const APInt number(64, isNegative ? -bits : bits);
  return call_.reinterpret(call_.getInt(number.trunc(call_.layout().getTypeSizeInBits(type))),
                           type);
}

Value *PtxRegisters::read(StringRef operand, Type *type) {
  if (operand.consume_front("!"))
    return call_.CreateNot(read(operand, call_.getInt1Ty()));
  Type *wanted = type != nullptr ? type : call_.getInt64Ty();
  if (const Register *held = find(operand)) {
    Value *value = held->variable
                       ? call_.CreateLoad(held->variable->getAllocatedType(), held->variable)
                       : held->value;
    if (value == nullptr)
      return call_.primitive(ir::Op::Undefined, wanted);
    return type != nullptr ? call_.reinterpret(value, type) : value;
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
  Register *held = find(operand);
  if (held == nullptr || (inVariables_ && held->variable == nullptr))
    reject(operand);
  // A conversion may give fewer bits than the register has, all of which a false guard keeps.
  if (guard != nullptr && value->getType()->isIntegerTy() && !held->isPredicate)
    if (const unsigned bits = read(operand, nullptr)->getType()->getScalarSizeInBits();
        bits > value->getType()->getIntegerBitWidth())
      value = call_.CreateZExt(value, call_.getIntNTy(bits));
  held->value = guard ? call_.CreateSelect(guard, value, read(operand, value->getType())) : value;
  if (held->variable != nullptr)
    call_.CreateStore(call_.reinterpret(held->value, held->variable->getAllocatedType()),
                      held->variable);
}

Value *PtxRegisters::address(StringRef operand, bool isShared) {
  const StringRef sum = operand.trim("[]");
  const StringRef base = sum.take_until([](char c) { return c == '+' || c == '-'; });
  const StringRef offset = sum.drop_front(base.size()).ltrim('+');
  Value *pointer = read(base, nullptr);
  if (isShared && !pointer->getType()->isPointerTy())
    pointer = call_.CreateIntToPtr(call_.reinterpret(pointer, call_.getInt32Ty()),
                                   call_.getPtrTy(localAddressSpace));
  else if (call_.layout().getTypeSizeInBits(pointer->getType()) != 64)
    throw Unmodelled{"inline assembly with a 32-bit address"};
  pointer = call_.reinterpret(pointer, call_.getPtrTy());
  return offset.empty() ? pointer : call_.CreatePtrAdd(pointer, read(offset, call_.getInt32Ty()));
}

Value *PtxRegisters::result() {
  std::size_t number = 0;
  if (call_.type()->isVoidTy())
    return nullptr;
  return call_.assemble(call_.type(),
                        [&](Leaf leaf) { return read(operandName(number++), leaf.type); });
}

} // namespace lockstep::frontend
