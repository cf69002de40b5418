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

/// Of the fields of two words. With `masked`, those that are zero in the second do not count.
Value *sumOfDistances(Call &c, Value *a, Value *b, unsigned width, bool masked = false) {
  Value *sum = c.getInt32(0);
  for (unsigned i = 0; i < 32 / width; ++i) {
    Value *x = c.CreateZExt(c.field(a, i, width), c.getInt32Ty());
    Value *y = c.CreateZExt(c.field(b, i, width), c.getInt32Ty());
    Value *distance = c.CreateSub(c.maximum(x, y, false), c.minimum(x, y, false));
    sum = c.CreateAdd(sum, masked ? c.CreateSelect(c.CreateIsNull(y), y, distance) : distance);
  }
  return sum;
}

void addAmdDistances(BuiltinTable &table) {
  for (const auto &[name, width] :
       {std::pair{"amd_sad amd_msad", 8U}, {"amd_sadw", 16U}, {"amd_sadd", 32U}})
    table.addByLane(name, [width](Call &c) {
      return c.CreateAdd(sumOfDistances(c, c[0], c[1], width, c.name() == "amd_msad"), c[2]);
    });
  table.addByLane("amd_sadhi", [](Call &c) {
    return c.CreateAdd(c.CreateShl(sumOfDistances(c, c[0], c[1], 8), 16), c[2]);
  });
  table.add("amd_sad4", [](Call &c) {
    Value *sum = c[2];
    for (const auto [a, b] : zip(c.scalars(c[0]), c.scalars(c[1])))
      sum = c.CreateAdd(sum, sumOfDistances(c, a, b, 8));
    return sum;
  });
}

void addAmdBits(BuiltinTable &table) {
  table.addByLane("amd_bitalign", [](Call &c) { return c.funnelShift(c[0], c[1], c[2], false); });
  table.addByLane("amd_bytealign",
                  [](Call &c) { return c.funnelShift(c[0], c[1], c.CreateShl(c[2], 3), false); });
  table.addByLane("amd_bfm", [](Call &c) {
    return c.CreateShl(lowBits(c, c.CreateAnd(c[0], 31)), c.CreateAnd(c[1], 31));
  });
  table.addByLane("amd_bfe", [](Call &c) {
    Value *offset = c.CreateAnd(c[1], 31);
    Value *count = c.minimum(c.CreateAnd(c[2], 31), c.CreateSub(c.getInt32(32), offset), false);
    return extractBits(c, c[0], offset, count, c.isSigned());
  });
  table.addByLane("amd_lerp", [](Call &c) {
    SmallVector<Value *> bytes;
    for (unsigned i = 0; i < 4; ++i) {
      Value *a = c.field(c[0], i, 8);
      Value *b = c.field(c[1], i, 8);
      Value *carry = c.CreateAnd(c.CreateAnd(c.CreateXor(a, b), c.field(c[2], i, 8)), 1);
      bytes.push_back(c.CreateAdd(c.average(a, b, false, false), carry));
    }
    return c.pack(bytes);
  });
  table.add("amd_pack", [](Call &c) {
    SmallVector<Value *> bytes = c.scalars(c[0]);
    for (Value *&byte : bytes)
      byte = c.field(c.CreateFPToUI(byte, c.type()), 0, 8);
    return c.pack(bytes);
  });
  table.addByLane("amd_unpack*", [](Call &c) {
    return c.CreateUIToFP(c.field(c[0], c.name().back() - '0', 8), c.type());
  });
  table.addByLane("amd_min3 amd_max3 amd_median3", [](Call &c) {
    Value *low = c.minimum(c[0], c[1], c.isSigned());
    Value *high = c.maximum(c[0], c[1], c.isSigned());
    if (c.name() == "amd_median3")
      return c.maximum(low, c.minimum(high, c[2], c.isSigned()), c.isSigned());
    return c.name() == "amd_min3" ? c.minimum(low, c[2], c.isSigned())
                                  : c.maximum(high, c[2], c.isSigned());
  });
}

Value *armDot(Call &c) {
  const auto widened = [&](Value *value) {
    return c.CreateIntCast(value, c.getInt64Ty(), c.isSigned());
  };
  Value *sum = c.size() == 3 ? widened(c[2]) : c.getInt64(0);
  for (const auto [a, b] : zip(c.scalars(c[0]), c.scalars(c[1]))) {
    Value *first = widened(a);
    sum = c.CreateAdd(sum, c.CreateMul(first, widened(b)));
  }
  if (c.name().ends_with("_sat"))
    sum = c.minimum(c.maximum(sum, Call::integer(sum, INT32_MIN), true),
                    c.getInt64(c.isSigned() ? INT32_MAX : UINT32_MAX), true);
  return c.CreateTrunc(sum, c.type());
}

} // namespace

void addOpenCLMedia(BuiltinTable &table) {
  table.addByLane("bitfield_*", bitField);
  addAmdDistances(table);
  addAmdBits(table);
  table.add("arm_dot*", armDot);
}

} // namespace lockstep::frontend
