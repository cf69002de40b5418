#include "frontend/host/launches/launch.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace lockstep::frontend::host {

namespace {

bool isNegativeInDisguise(Expr size) {
  return size->isConstant() ? !size->fits(longType)
                            : size->kind == Kind::Convert && size->at(0)->low < 0;
}

/// Gives how far from zero the size may be if nothing wraps.
double findWraps(Expr size, std::vector<Expr> &wraps) {
  if (size->isConstant())
    return std::abs(static_cast<double>(longType.wrap(size->value)));
  if (size->kind != Kind::Add && size->kind != Kind::Mul) {
    const Expr core = size->kind == Kind::Convert ? size->at(0) : size;
    return static_cast<double>(std::max(-core->low, core->high));
  }
  const double a = findWraps(size->at(0), wraps);
  const double b = findWraps(size->at(1), wraps);
  const double most = size->kind == Kind::Mul ? a * b : a + b;
  // To add a negative number is to wrap on purpose.
  if (most >= static_cast<double>(sizeType.highest()) &&
      (size->kind == Kind::Mul || std::ranges::none_of(size->operands(), isNegativeInDisguise)))
    wraps.push_back(size);
  return most;
}

} // namespace

std::vector<Expr> Launch::takenToFit(Expr length) const {
  std::vector<Expr> wraps;
  if (lengthsFit)
    findWraps(length, wraps);
  return wraps;
}

ExprSet Launch::mentions(Kind kind) const {
  ExprSet found;
  for (const Expr condition : conditions)
    collect(condition, kind, found);
  for (const Pointer &pointer : pointers | std::views::values)
    collect(pointer.offset, kind, found);
  for (const Reciprocal &reciprocal : reciprocals | std::views::values)
    collect(reciprocal.divisor, kind, found);
  for (const Expr length : lengths | std::views::values)
    collect(length, kind, found);
  if (sharedBytes != nullptr)
    collect(sharedBytes, kind, found);
  return found;
}

void Launch::rewrite(const std::function<Expr(Expr)> &change) {
  for (Expr &condition : conditions)
    condition = change(condition);
  for (Expr &length : lengths | std::views::values)
    length = change(length);
  if (sharedBytes != nullptr)
    sharedBytes = change(sharedBytes);
}

Expr slotOf(Pool &pool, const Signature &signature, std::size_t slot) {
  return slot < firstPartSlot
             ? pool.positiveLeaf(Kind::Slot, slot, unsignedType, largestSizes[slot])
             : pool.leaf(Kind::Slot, slot, signature.parts[slot - firstPartSlot].type);
}

std::string slotName(const Signature &signature, std::size_t slot) {
  if (slot >= firstPartSlot)
    return signature.parts[slot - firstPartSlot].name;
  return std::format("{}.{}", slot < firstGridSlot ? "blockDim" : "gridDim", "xyz"[slot % 3]);
}

} // namespace lockstep::frontend::host
