#include "frontend/host/values/aliases.h"

#include <utility>

namespace lockstep::frontend::host {

bool Aliases::mayMeetInLoop(Expr a, Expr b) {
  asked_.clear();
  return !carried_.empty() && mayMeet(a, b, false);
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
