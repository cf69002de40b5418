#include "frontend/builtins/compare_exchange.h"

#include "frontend/builtins/notes.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace lockstep::frontend {
using namespace llvm;

void setFailureOrder(ir::Instruction &exchange, ir::Order failure) {
  using enum ir::Order;
  if (failure != Relaxed && (exchange.order == Relaxed || exchange.order == Release))
    throw Unmodelled{"a compare-exchange that acquires only where it fails"};
  exchange.pure = failure == Relaxed && exchange.order != Relaxed;
}

std::pair<Value *, Value *> letFailSpuriously(Instruction &exchange, Value *failure) {
  Emitter emit(&exchange);
  Value *tries = emit.CreateNot(
      emit.primitive({.op = ir::Op::Opaque}, emit.getInt1Ty(), {}, spuriousFailureNote));
  BasicBlock *skipped = exchange.getParent();
  Instruction *end = SplitBlockAndInsertIfThen(tries, &exchange, false);
  emit.SetInsertPoint(&exchange);
  PHINode *result = emit.CreatePHI(exchange.getType(), 2);
  exchange.replaceAllUsesWith(result);
  exchange.moveBefore(end->getIterator());
  result->addIncoming(&exchange, end->getParent());
  result->addIncoming(failure, skipped);
  return {result, tries};
}

void expandWeakExchanges(Function &function) {
  for (AtomicCmpXchgInst *exchange : allOf<AtomicCmpXchgInst>(function)) {
    if (!exchange->isWeak())
      continue;
    Emitter emit(exchange);
    letFailSpuriously(*exchange, emit.assemble(exchange->getType(), [&](Leaf leaf) {
      return leaf.offset == 0 ? exchange->getCompareOperand() : emit.getFalse();
    }));
  }
}

} // namespace lockstep::frontend
