#include "frontend/builtins/call.h"

namespace lockstep::frontend {
using namespace llvm;
namespace {

void print(Call &c, Call::Values values) {
  SmallVector<Value *> operands{c[0]};
  for (Value *value : values) {
    const SmallVector<Value *> lanes = c.scalars(value);
    if (value->getType()->isAggregateType())
      throw Unmodelled{"printf of a struct"};
    operands.push_back(c.getInt32(lanes.size()));
    operands.append(lanes);
  }
  c.statement(ir::Op::Print, operands);
}

/// Clang puts the arguments of CUDA's printf into a struct of their own.
Value *printFromBuffer(Call &c) {
  SmallVector<Value *> values;
  if (!isa<ConstantPointerNull>(c[1])) {
    auto *buffer = dyn_cast<AllocaInst>(c[1]->stripPointerCasts());
    if (buffer == nullptr || !buffer->getAllocatedType()->isStructTy())
      c.reject("with arguments that are not in a struct");
    values = c.scalars(c.loadScalars(buffer->getAllocatedType(), buffer, buffer->getAlign()));
  }
  print(c, values);
  return c.getInt32(values.size());
}

} // namespace

void addPrinting(BuiltinTable &table) {
  table.add("printf", [](Call &c) {
    print(c, c.arguments().drop_front());
    return c.getInt32(0);
  });
  table.add("vprintf", printFromBuffer);
}

} // namespace lockstep::frontend
