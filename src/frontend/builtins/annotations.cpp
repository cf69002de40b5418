#include "frontend/builtins/call.h"
#include "support/error.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

Value *setLength(Call &call) {
  const auto *address = dyn_cast<PtrToIntInst>(call[0]);
  const std::optional<std::uint64_t> object =
      address ? immediateOf(address->getPointerOperand()->stripPointerCasts(), Op::Address)
              : std::nullopt;
  if (!object)
    throw InputError("--size needs the name of a pointer argument, or of a pointer in one");
  return call.statement(Op::SetLength, {call[1]}, *object);
}

Value *addWithoutOverflow(Call &call) {
  Value *sum = call.CreateAdd(call[0], call[1]);
  Value *shrank =
      call.isSigned() ? call.CreateICmpSLT(sum, call[0]) : call.CreateICmpULT(sum, call[0]);
  call.statement(Op::Assume, {call.CreateICmpEQ(shrank, call.isSigned() ? call.CreateIsNeg(call[1])
                                                                        : call.getFalse())});
  return sum;
}

Value *sumFits(Call &call) {
  Value *sum = call[0];
  Value *fits = call.getTrue();
  for (Value *term : call.arguments().drop_front()) {
    Value *next = call.CreateAdd(sum, call.CreateZExtOrTrunc(term, sum->getType()));
    fits = call.CreateAnd(fits, call.CreateICmpULE(sum, next));
    sum = next;
  }
  return fits;
}

} // namespace

void addAnnotations(BuiltinTable &table) {
  table.add("__lockstep_ghost", [](Call &) { return nullptr; });
  table.add("__lockstep_require", [](Call &c) {
    // What a called function requires, its caller must see to.
    const DebugLoc &location = c.site().getDebugLoc();
    return c.statement(location && location.getInlinedAt() ? Op::Assert : Op::Require, {c[0]});
  });
  table.add("__lockstep_assume llvm.assume",
            [](Call &c) { return c.statement(Op::Assume, {c[0]}); });
  table.add("__lockstep_assert __assert __global_assert", [](Call &c) {
    if (!c[0]->getType()->isIntegerTy(1))
      c.reject("of the C library");
    return c.statement(Op::Assert, {c[0]});
  });
  table.add("__lockstep_length", setLength);
  table.add("__lockstep_unknown", [](Call &c) {
    return c.opaque(false, "an annotation about other threads or past accesses", c.type(), {});
  });
  table.add("__lockstep_function_*", [](Call &c) { return c.pureResult(); });
  table.add("__enabled", [](Call &c) { return c.getTrue(); });
  table.add("__implies", [](Call &c) { return c.CreateOr(c.CreateNot(c[0]), c[1]); });
  table.add("__add", [](Call &c) { return c.CreateAdd(c[0], c[1]); });
  table.add("__add_noovfl", sumFits);
  table.add("__add_noovfl_*", addWithoutOverflow);
}

} // namespace lockstep::frontend
