#include "frontend/host/code/checkpoint.h"

#include <algorithm>
#include <utility>

namespace lockstep::frontend::host {

/// A thread may have its own copy of a variable that the statement writes, or see what others put
/// there. Without a race it sees that only past a pragma or a call of the run-time library. So each
/// such variable joins shared memory, which is forgotten at those places.
void Interpreter::executeInParallel(const clang::Stmt &statement) {
  const std::size_t objects = machine_.objectCount();
  const bool wasParallel = std::exchange(frame().isParallel, true);
  const Pending before = frame().pending;
  while (true) {
    machine_.clobberShared();
    const std::size_t escaped = machine_.escapedAmong(objects);
    const Checkpoint start(*this);
    const ExprSet written = machine_.writtenBy([&] { dispatch(statement); });
    if (machine_.escapedAmong(objects) == escaped &&
        std::ranges::none_of(
            written, [&](Expr object) { return machine_.about(object).escape == Escape::None; }))
      break;
    start.restore();
    frame().pending = before;
    for (const Expr object : written)
      machine_.escape(object);
  }
  machine_.clobberShared();
  frame().isParallel = wasParallel;
}

} // namespace lockstep::frontend::host
