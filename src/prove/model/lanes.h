#pragma once

#include "prove/model/walk.h"

namespace lockstep::prove {

/// That a warp's mask names a lane.
[[nodiscard]] Term laneIsIn(Term mask, Term lane);

/// The value of a warp operation, a collective or a counting barrier, with what the threads that
/// take part are known to share of it. It rests on the divergence check.
[[nodiscard]] Value valueAcrossLanes(Walk &walk, ir::ValueId id);

/// A shuffle by xor whose result is combined with what it shuffled, by a commutative operation.
struct ButterflyStep {
  ir::ValueId input = 0;
  ir::ValueId shuffle = 0;
};
[[nodiscard]] std::optional<ButterflyStep> butterflyStep(const ir::Kernel &kernel, ir::ValueId id);

/// After steps at the distances 1, 2, ... w/2, in any order, each run of w lanes holds one value.
/// Gives that value, or `value` if the steps have no such effect.
[[nodiscard]] Value afterButterfly(Walk &walk, ir::ValueId id, const Value &value,
                                   std::span<const std::pair<ir::ValueId, Term>> distances);
/// The same for the unrolled steps that end at an instruction.
[[nodiscard]] Value afterUnrolledButterfly(Walk &walk, ir::ValueId id, const Value &value);

} // namespace lockstep::prove
