#pragma once

#include "frontend/host/values/expr.h"

namespace lockstep::frontend::host {

/// Says which pointers a summarised loop may bring into one allocation.
class Aliases {
public:
  /// A variable that a loop changes.
  struct Carried {
    /// An expression that was made as the loop began.
    Expr loop = nullptr;
    Expr first = nullptr;
    /// Its value after an iteration.
    Expr next = nullptr;
  };

  /// `allocations` has the address of each as a key.
  Aliases(Pool &pool, const ExprMap<Expr> &allocations) : pool_(pool), allocations_(allocations) {}

  /// `value` is the Unknown that the variable holds at the head of the loop.
  void carry(Expr value, const Carried &how) { carried_.try_emplace(value, how); }
  /// Leaves out an overlap that the two expressions show by themselves.
  [[nodiscard]] bool mayMeetInLoop(Expr a, Expr b);

private:
  bool mayMeet(Expr a, Expr b, bool isInLoop);

  Pool &pool_;
  const ExprMap<Expr> &allocations_;
  ExprMap<Carried> carried_;
  std::set<std::tuple<Expr, Expr, bool>> asked_;
};

} // namespace lockstep::frontend::host
