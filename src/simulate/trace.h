#pragma once

#include "ir/instruction.h"
#include "launch/launch.h"

#include <cstdint>
#include <vector>

namespace lockstep::simulate {

/// What one thread did, up to a limit.
struct Trace {
  /// An instruction that the thread completed, and its value. With no instruction, the thread
  /// entered the block that `bits` names. What a thread has from its start is left out.
  struct Moment {
    ir::ValueId value = ir::none;
    std::uint64_t bits = 0;
  };
  static constexpr std::size_t mostMoments = 1500;

  launch::ThreadId thread;
  std::vector<Moment> moments;
};

} // namespace lockstep::simulate
