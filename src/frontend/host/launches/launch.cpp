#include "frontend/host/launches/launch.h"

#include <format>
#include <ranges>

namespace lockstep::frontend::host {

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
