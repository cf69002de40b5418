#pragma once

#include "frontend/host/code/interpreter.h"

namespace lockstep::frontend::host {

/// Lets a trial be undone. What escaped in it stays so.
class Interpreter::Checkpoint {
public:
  explicit Checkpoint(Interpreter &owner)
      : owner_(owner), state_(owner.machine_.now), visits_(owner.trace_.visits.size()),
        returns_(owner.frame().pending.returns.size()), gotos_(owner.frame().pending.gotos.size()) {
  }

  void restore() const {
    owner_.machine_.now = state_;
    owner_.trace_.visits.resize(visits_);
    Pending &pending = owner_.frame().pending;
    pending.returns.resize(returns_);
    pending.gotos.resize(gotos_);
    pending.breaks.clear();
  }

private:
  Interpreter &owner_;
  State state_;
  std::size_t visits_;
  std::size_t returns_;
  std::size_t gotos_;
};

} // namespace lockstep::frontend::host
