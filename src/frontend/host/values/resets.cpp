#include "frontend/host/values/resets.h"

#include <algorithm>
#include <utility>

namespace lockstep::frontend::host {

Resets::Resets(Machine &machine) : machine_(machine) {
  machine.onSharedWrite = [this](Expr pointer) { note(pointer); };
}

ExprSet Resets::buffersIn(Expr pointer) {
  pointer = machine_.asItWas(pointer);
  if (pointer->kind == Kind::Choice) {
    ExprSet either = buffersIn(pointer->at(1));
    either.merge(buffersIn(pointer->at(2)));
    return either;
  }
  return {pointer->kind == Kind::Offset ? pointer->at(0) : pointer};
}

void Resets::note(Expr pointer) {
  for (const Expr buffer : buffersIn(pointer))
    latest_[buffer] = ++now_;
}

void Resets::noteLaunch(Expr pointer, Role role) {
  for (const Expr buffer : buffersIn(pointer))
    if (std::exchange(roles_.try_emplace(buffer, role).first->second, role) != role)
      latest_[buffer] = ++now_;
}

Resets::Moment Resets::latestOf(Expr pointer) {
  Moment latest = all_;
  for (const Expr buffer : buffersIn(pointer))
    latest = std::max(latest, latest_[buffer]);
  return latest;
}

} // namespace lockstep::frontend::host
