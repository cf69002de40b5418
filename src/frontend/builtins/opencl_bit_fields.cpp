#include "frontend/builtins/call.h"

namespace lockstep::frontend {
using namespace llvm;
namespace {

unsigned widthOf(const Value *value) { return value->getType()->getScalarSizeInBits(); }

/// The lowest `count` bits. A shift by the whole width gives zero.
Value *lowBits(Call &c, Value *count) {
  return c.CreateNot(c.CreateShl(Call::integer(count, -1), count));
}

Value *extractBits(Call &c, Value *word, Value *offset, Value *count, bool isSigned) {
  Value *spare = c.CreateSub(Call::integer(word, widthOf(word)), count);
  Value *top = c.CreateShl(word, c.CreateSub(spare, offset));
  Value *bits = isSigned ? c.CreateAShr(top, spare) : c.CreateLShr(top, spare);
  return c.CreateSelect(c.CreateIsNull(count), Call::integer(word, 0), bits);
}

/// The last two arguments are an offset and a count, which must lie within the first.
Value *bitField(Call &c) {
  Value *start = c[c.size() - 2];
  Value *length = c.arguments().back();
  Value *end =
      c.CreateAdd(c.CreateZExt(start, c.getInt64Ty()), c.CreateZExt(length, c.getInt64Ty()));
  Value *offset = c.CreateZExtOrTrunc(start, c.type());
  Value *count = c.CreateZExtOrTrunc(length, c.type());
  Value *result = nullptr;
  if (c.name().ends_with("insert")) {
    Value *changed = c.CreateXor(c[0], c.CreateShl(c[1], offset));
    result = c.CreateXor(c[0], c.CreateAnd(changed, c.CreateShl(lowBits(c, count), offset)));
  } else {
    result = extractBits(c, c[0], offset, count, c.name().ends_with("_signed"));
  }
  return c.CreateSelect(
      c.CreateICmpULE(end, c.getInt64(widthOf(result))), result,
      c.opaque(false, "a bit field that passes the end of its type", c.type(), {}));
}

} // namespace

void addOpenCLBitFields(BuiltinTable &table) { table.addByLane("bitfield_*", bitField); }

} // namespace lockstep::frontend
