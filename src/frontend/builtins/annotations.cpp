#include "frontend/builtins/call.h"
#include "frontend/normalise/annotation_code.h"
#include "support/error.h"

#include <llvm/Analysis/ValueTracking.h>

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

constexpr StringLiteral snapshotNote = "an array's snapshot";

/// The kind of the invariant is the second argument, and any further ones are ids.
Value *invariant(Call &call, StringRef note) {
  SmallVector<Value *> operands{call[0]};
  for (Value *id : call.arguments().drop_front(2)) {
    if (!id->getType()->isIntegerTy())
      throw InputError(placeOf(call.site()) + "a barrier invariant takes integers as thread ids");
    operands.push_back(call.CreateZExtOrTrunc(id, call.getInt64Ty()));
  }
  return call.primitive({.op = Op::Invariant, .immediate = call.constant(1)}, call.getVoidTy(),
                        operands, note);
}

/// No run has such a value, so it must not decide what real code does.
Value *forAnnotation(Call &call, Op op, Type *type, Call::Values operands,
                     std::uint64_t immediate = 0) {
  if (call.site().hasMetadata(ghostMark))
    return call.primitive(op, type, operands, immediate);
  return call.opaque(false, "'" + call.name() + "' outside an annotation", type, {});
}

Value *pointerArgument(Call &call) {
  if (call.size() != 1 || !isa<PointerType, TargetExtType>(call[0]->getType()))
    throw InputError(placeOf(call.site()) + call.name().str() + " takes one pointer");
  return call[0];
}

/// The arguments after the pointer: the bytes of an entry, the class of its type as GCC numbers
/// them, and the property.
Value *entries(Call &call) {
  constexpr std::uint64_t firstIntegerClass = 1;
  constexpr std::uint64_t lastIntegerClass = 4;
  if (call.constant(2) < firstIntegerClass || call.constant(2) > lastIntegerClass ||
      call.constant(1) > sizeof(std::uint64_t))
    throw InputError(placeOf(call.site()) +
                     "__distinct and __ascending take a pointer to integers");
  return forAnnotation(call, Op::Entries, call.type(), {call[0], call.getInt64(call.constant(1))},
                       call.constant(3));
}

void addThreadFacts(BuiltinTable &table) {
  table.add("__enabled __dominator_enabled", [](Call &c) { return c.getTrue(); });
  table.add("__other_int __other_bool", [](Call &c) {
    return calleeName(*c[0]) == "__enabled" ? forAnnotation(c, Op::OtherEnabled, c.type(), {})
                                            : inOtherThread(c, c[0]);
  });
  table.add("__read __write __read_offset_bytes __write_offset_bytes", [](Call &c) {
    return forAnnotation(c, c.name().ends_with("bytes") ? Op::AccessedOffset : Op::Accessed,
                         c.type(), {pointerArgument(c)}, c.name().starts_with("__write") ? 1 : 0);
  });
  table.add("__ptr_offset_bytes __ptr_base", [](Call &c) {
    return c.primitive(c.name() == "__ptr_base" ? Op::PointerBase : Op::PointerOffset, c.type(),
                       {pointerArgument(c)});
  });
}

} // namespace

Value *inOtherThread(Call &call, Value *value) {
  return forAnnotation(call, Op::Other, value->getType(), {value});
}

void hideSnapshots(Function &function) {
  SmallVector<const Value *> snapshots;
  for (const CallInst *call : allOf<CallInst>(function))
    if (immediateOf(call, Op::Opaque) && asPrimitive(call)->note == snapshotNote)
      getUnderlyingObjects(call->getArgOperand(0), snapshots, nullptr, 0);
  if (snapshots.empty())
    return;
  for (LoadInst *load : allOf<LoadInst>(function)) {
    SmallVector<const Value *> bases;
    getUnderlyingObjects(load->getPointerOperand(), bases, nullptr, 0);
    if (any_of(bases, [&](const Value *base) { return is_contained(snapshots, base); }))
      load->replaceAllUsesWith(
          Emitter(load).primitive({.op = Op::Opaque}, load->getType(), {}, snapshotNote));
  }
}

void addAnnotations(BuiltinTable &table) {
  table.add("__lockstep_ghost __lockstep_at_entry", [](Call &) { return nullptr; });
  table.add("__lockstep_require", [](Call &c) { return c.statement(Op::Require, {c[0]}); });
  table.add("__lockstep_assume llvm.assume",
            [](Call &c) { return c.statement(Op::Assume, {c[0]}); });
  table.add("__lockstep_assert __lockstep_ensures",
            [](Call &c) { return c.statement(Op::Assert, {c[0]}); });
  table.add("__lockstep_invariant __lockstep_function_wide",
            [](Call &c) { return invariant(c, ""); });
  table.add("__lockstep_barrier_invariant", [](Call &c) { return invariant(c, barrierNote); });
  table.add("__return_val_* __lockstep_old_*", [](Call &c) -> Value * {
    throw InputError(placeOf(c.site()) + "__return_val and __old have a meaning only in __ensures");
  });
  table.add("__lockstep_snapshot", [](Call &c) {
    return c.primitive({.op = Op::Opaque}, c.getInt1Ty(), {pointerArgument(c)}, snapshotNote);
  });
  table.add("__lockstep_invalid_call", invalidCall);
  table.add("__lockstep_length", setLength);
  table.add("__lockstep_entries", entries);
  table.add("__lockstep_uninterpreted_* __uninterpreted_function_*",
            [](Call &c) { return c.pureResult(); });
  addThreadFacts(table);
  table.add("__implies", [](Call &c) { return c.CreateOr(c.CreateNot(c[0]), c[1]); });
  table.add("__add", [](Call &c) { return c.CreateAdd(c[0], c[1]); });
  table.add("__add_noovfl", sumFits);
  table.add("__add_noovfl_*", addWithoutOverflow);
}

} // namespace lockstep::frontend
