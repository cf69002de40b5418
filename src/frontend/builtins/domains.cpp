#include "frontend/builtins/call.h"
#include "frontend/builtins/expand.h"
#include "frontend/normalise/passes.h"

namespace lockstep::frontend {
using namespace llvm;
namespace {

void assertEachLane(Call &call, Value *holds) {
  const auto *vector = dyn_cast<FixedVectorType>(holds->getType());
  for (unsigned lane = 0; lane < (vector != nullptr ? vector->getNumElements() : 1); ++lane)
    call.statement(ir::Op::Assert,
                   {vector != nullptr ? call.CreateExtractElement(holds, lane) : holds});
}

Value *fitsIn24Bits(Call &call, Value *value) {
  constexpr std::int64_t values = 1 << 24;
  Value *shifted = call.CreateAdd(value, Call::integer(value, call.isSigned() ? values / 2 : 0));
  return call.CreateICmpULT(shifted, Call::integer(value, values));
}

} // namespace

void assertDomains(Function &function) {
  for (CallInst *site : allOf<CallInst>(function)) {
    if (site->isInlineAsm() || !site->getCalledOperand()->getName().starts_with("_Z"))
      continue;
    Call call(*site);
    if (call.name() == "clamp" && call.size() == 3)
      assertEachLane(call, call.CreateCmp(call[1]->getType()->isFPOrFPVectorTy() ? CmpInst::FCMP_ULE
                                          : call.isSigned() ? CmpInst::ICMP_SLE
                                                            : CmpInst::ICMP_ULE,
                                          call[1], call[2]));
    else if (call.name() == "mul24" || call.name() == "mad24")
      assertEachLane(call,
                     call.CreateAnd(fitsIn24Bits(call, call[0]), fitsIn24Bits(call, call[1])));
  }
}

} // namespace lockstep::frontend
