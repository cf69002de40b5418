#pragma once

#include "simulate/grid.h"
#include "simulate/simulator.h"

namespace lockstep::simulate {

/// The event of a thread, or of an asynchronous copy, touching up to eight bytes.
struct Access {
  Thread thread;
  ir::ValueId instruction = ir::none;
  Party::Action action = Party::Action::Read;
  bool writes = false;
  /// A made-up value chose the address, or led the thread here.
  bool invented = false;
  /// A read-modify-write whose result is used.
  bool observes = false;
  std::uint8_t bytes = 0;
  /// For an asynchronous copy, its number in `Copies`.
  std::uint32_t copy = ir::none;
  /// None for a null pointer.
  ir::ObjectId object = ir::none;
  std::int64_t offset = 0;
};

} // namespace lockstep::simulate
