#pragma once

#include "frontend/host/values/expr.h"

namespace lockstep::frontend::host {

/// Says which pointers a summarised loop, an unknown function or arithmetic on integers may bring
/// into one allocation.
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
  /// What an unknown function returns may point into what it was given.
  void noteResult(Expr result, std::span<const Expr> arguments);
  void noteAsInteger(Expr pointer) { asIntegers_.insert(pointer); }
  /// An integer that was computed from one pointer is an offset from that.
  [[nodiscard]] Expr toPointer(Expr integer);
  /// Leaves out an overlap that the two expressions show by themselves.
  [[nodiscard]] bool mayMeetUnseen(Expr a, Expr b);

private:
  bool mayMeet(Expr a, Expr b, bool isInLoop);
  /// Null if no pointer went into it.
  Expr pointerIn(Expr integer);

  Pool &pool_;
  const ExprMap<Expr> &allocations_;
  ExprMap<Carried> carried_;
  /// The result of a call, and the base of an argument.
  std::set<std::pair<Expr, Expr>> results_;
  ExprSet asIntegers_;
  std::set<std::tuple<Expr, Expr, bool>> asked_;
};

} // namespace lockstep::frontend::host
