#pragma once

#include "prove/attempts.h"

namespace lockstep::prove {

/// See Prover::inferPrecondition.
[[nodiscard]] std::optional<Inference> inferPrecondition(Attempts &attempts, const Confirm &confirm,
                                                         std::span<const ir::ValueId> sites,
                                                         const Exercises &exercises);

} // namespace lockstep::prove
