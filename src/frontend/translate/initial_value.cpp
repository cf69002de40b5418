#include "frontend/translate/initial_value.h"

#include "support/error.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Operator.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

struct Writer {
  void write(const Constant &part, std::uint64_t offset) {
    Type *type = part.getType();
    if (part.isNullValue() || isa<UndefValue>(part))
      return;
    if (const auto *data = dyn_cast<ConstantDataSequential>(&part))
      copy(data->getRawDataValues(), &value.bytes[offset]);
    else if (type->isAggregateType() || type->isVectorTy())
      writeElements(part, offset);
    else if (const auto *integer = dyn_cast<ConstantInt>(&part))
      writeBits(integer->getValue(), offset);
    else if (const auto *real = dyn_cast<ConstantFP>(&part))
      writeBits(real->getValue().bitcastToAPInt(), offset);
    else
      writeAddress(part, offset);
  }

  void writeElements(const Constant &whole, std::uint64_t offset) {
    auto *record = dyn_cast<StructType>(whole.getType());
    for (unsigned i = 0; const Constant *element = whole.getAggregateElement(i); ++i)
      write(*element,
            offset + (record != nullptr ? layout.getStructLayout(record)->getElementOffset(i)
                                        : i * layout.getTypeAllocSize(element->getType())));
  }

  void writeBits(const APInt &bits, std::uint64_t offset) {
    StoreIntToMemory(bits, &value.bytes[offset], divideCeil(bits.getBitWidth(), 8));
  }

  void writeAddress(const Constant &address, std::uint64_t offset) {
    const Value *base = isa<PtrToIntOperator>(address) ? address.getOperand(0) : &address;
    APInt moved(64, 0);
    if (base->getType()->isPointerTy())
      base = base->stripAndAccumulateConstantOffsets(layout, moved, true);
    const auto *target = dyn_cast<GlobalValue>(base);
    const auto *number = Operator::getOpcode(base) == Instruction::IntToPtr
                             ? dyn_cast<ConstantInt>(cast<User>(base)->getOperand(0))
                             : nullptr;
    if (layout.getTypeSizeInBits(address.getType()) != 64 ||
        (target == nullptr && number == nullptr && !isa<ConstantPointerNull>(base)))
      throw InputError("the initial value of '" + demangle(variable.getName()) +
                       "' has an address that cannot be simulated");
    if (target != nullptr)
      value.pointers.push_back({offset, objectOf(*target), moved.getSExtValue()});
    else
      writeBits(moved + (number != nullptr ? number->getZExtValue() : 0), offset);
  }

  const GlobalVariable &variable;
  const DataLayout &layout;
  function_ref<ir::ObjectId(const GlobalValue &)> objectOf;
  InitialValue value;
};

} // namespace

InitialValue initialValueOf(const GlobalVariable &variable,
                            function_ref<ir::ObjectId(const GlobalValue &)> objectOf) {
  Writer writer{variable, variable.getDataLayout(), objectOf};
  writer.value.bytes.resize(writer.layout.getTypeAllocSize(variable.getValueType()));
  writer.write(*variable.getInitializer(), 0);
  return std::move(writer.value);
}

} // namespace lockstep::frontend
