#include "frontend/builtins/call.h"

namespace lockstep::frontend {
using namespace llvm;
using enum ir::MathFunction;
namespace {

/// A vector as doubles, scaled so that the sum of their squares neither overflows nor vanishes.
struct Scaled {
  SmallVector<Value *> lanes;
  /// The power of two that they were divided by. Null where the type is narrow enough for none.
  Value *exponent = nullptr;
};

Scaled scaled(Call &c, Call::Values lanes) {
  Scaled vector;
  if (lanes.front()->getType()->isDoubleTy()) {
    Value *largest = Call::real(lanes.front(), 0);
    for (Value *lane : lanes)
      largest = c.math(Fmax, {largest, c.math(Fabs, {lane})});
    vector.exponent = c.math(FrexpExponent, {largest});
  }
  for (Value *lane : lanes)
    vector.lanes.push_back(vector.exponent != nullptr
                               ? c.math(Ldexp, {lane, c.CreateNeg(vector.exponent)})
                               : c.CreateFPExt(lane, c.getDoubleTy()));
  return vector;
}

Value *rootOfSquares(Call &c, Call::Values lanes) {
  Value *sum = Call::real(lanes.front(), 0);
  for (Value *lane : lanes)
    sum = c.CreateFAdd(sum, c.CreateFMul(lane, lane));
  return c.math(Sqrt, {sum});
}

Value *length(Call &c, Value *whole) {
  const Scaled vector = scaled(c, c.scalars(whole));
  Value *root = rootOfSquares(c, vector.lanes);
  return vector.exponent != nullptr ? c.math(Ldexp, {root, vector.exponent})
                                    : c.CreateFPTrunc(root, c.type());
}

/// A vector with infinities points along those alone.
SmallVector<Value *> directionOf(Call &c, Value *whole) {
  SmallVector<Value *> lanes = c.scalars(whole);
  SmallVector<Value *> infinite;
  for (Value *lane : lanes)
    infinite.push_back(c.isClass(lane, fcInf));
  Value *anyInfinite = c.CreateOr(infinite);
  for (const auto [lane, isInfinite] : zip(lanes, infinite)) {
    Value *unit = c.math(Copysign, {Call::real(lane, 1), lane});
    Value *limit = c.CreateSelect(isInfinite, unit, c.CreateFMul(lane, Call::real(lane, 0)));
    lane = c.CreateSelect(anyInfinite, limit, lane);
  }
  return lanes;
}

Value *normalize(Call &c) {
  const Scaled vector = scaled(c, directionOf(c, c[0]));
  Value *size = rootOfSquares(c, vector.lanes);
  size = c.CreateSelect(c.CreateFCmpOEQ(size, Call::real(size, 0)), Call::real(size, 1), size);
  unsigned next = 0;
  return c.assemble(c.type(), [&](Leaf leaf) {
    return c.CreateFPTrunc(c.CreateFDiv(vector.lanes[next++], size), leaf.type);
  });
}

} // namespace

void addOpenCLGeometry(BuiltinTable &table) {
  table.add("length", [](Call &c) { return length(c, c[0]); });
  table.add("distance", [](Call &c) { return length(c, c.CreateFSub(c[0], c[1])); });
  table.add("normalize", normalize);
}

} // namespace lockstep::frontend
