#include "frontend/host/values/aliases.h"

#include <utility>

namespace lockstep::frontend::host {

void Aliases::noteResult(Expr result, std::span<const Expr> arguments) {
  for (const Expr argument : arguments)
    if (!argument->isConstant())
      results_.emplace(result, pool_.split(argument).first);
}

Expr Aliases::toPointer(Expr integer) {
  const Expr pointer = pointerIn(integer);
  return pointer != nullptr ? pointer : integer;
}

Expr Aliases::pointerIn(Expr integer) {
  if (integer->isConstant() || integer->type.bits != sizeType.bits)
    return nullptr;
  if (asIntegers_.contains(integer))
    return integer;
  if (integer->operands().empty())
    return nullptr;
  if (integer->kind == Kind::Convert)
    return pointerIn(integer->at(0));
  if (integer->kind == Kind::Choice) {
    const Expr then = pointerIn(integer->at(1));
    const Expr otherwise = pointerIn(integer->at(2));
    return then != nullptr && otherwise != nullptr ? pool_.choice(integer->at(0), then, otherwise)
                                                   : nullptr;
  }
  const Expr first = pointerIn(integer->at(0));
  const Expr second = pointerIn(integer->at(1));
  // The difference of two pointers is none.
  if (integer->kind == Kind::Sub && second != nullptr)
    return nullptr;
  const Expr pointer = first != nullptr ? first : second;
  if (pointer == nullptr)
    return nullptr;
  const Expr step = pool_.convert(integer->at(first != nullptr ? 1 : 0), longType);
  if (integer->kind == Kind::Sub)
    return pool_.offset(pointer, pool_.binary(Kind::Sub, pool_.constant(0, longType), step));
  return pool_.offset(pointer, integer->kind == Kind::Add ? step : pool_.unknown(longType));
}

bool Aliases::mayMeetUnseen(Expr a, Expr b) {
  asked_.clear();
  return mayMeet(a, b, false);
}

/// By induction over the iterations, so a pair that comes up again is apart. That is what keeps two
/// pointers apart that are swapped.
bool Aliases::mayMeet(Expr a, Expr b, bool isInLoop) {
  if (!asked_.emplace(a, b, isInLoop).second)
    return false;
  if (b->kind == Kind::Choice)
    std::swap(a, b);
  if (a->kind == Kind::Choice) {
    const bool isTied = b->kind == Kind::Choice && a->at(0) == b->at(0);
    return mayMeet(a->at(1), isTied ? b->at(1) : b, isInLoop) ||
           mayMeet(a->at(2), isTied ? b->at(2) : b, isInLoop);
  }
  a = pool_.split(a).first;
  b = pool_.split(b).first;
  if (a == b)
    return isInLoop && !a->isConstant();
  if (results_.contains({a, b}) || results_.contains({b, a}))
    return true;
  const auto age = [&](Expr base) {
    return carried_.contains(base) ? carried_.at(base).loop->id + 1 : 0;
  };
  if (age(a) < age(b))
    std::swap(a, b);
  if (age(a) == 0)
    return false;
  const Carried &own = carried_.at(a);
  if (age(a) == age(b))
    return mayMeet(own.first, carried_.at(b).first, true) ||
           mayMeet(own.next, carried_.at(b).next, true);
  // What is allocated in an iteration, or after the loop, is new to the variable.
  if (allocations_.contains(b) && b->id > own.loop->id)
    return false;
  return mayMeet(own.first, b, true) || mayMeet(own.next, b, true);
}

} // namespace lockstep::frontend::host
