#pragma once

#include "frontend/host/launches/launch.h"
#include "launch/launch.h"

namespace lockstep::frontend::host {

/// Drops from a kernel's launches what the user's options replace or contradict. `sized` names the
/// pointers whose lengths the user gave.
void yieldToOptions(Pool &pool, const Signature &signature, const launch::Family &given,
                    const std::set<std::string> &sized, std::vector<Launch> &launches);

/// What is left of a launch that is contradicted: the block's constant sizes, and which pointers
/// are equal.
[[nodiscard]] Launch outlineOf(const Launch &launch);
/// What is left of a launch whose sizes are all given: the pointers that share a buffer at fixed
/// distances.
[[nodiscard]] Launch overlapsOf(const Launch &launch);

/// Also drops the lengths that are not constant, and those of buffers.
void dropConditions(Launch &launch);

/// Whether the user gave every size of the block and the grid, so that no site matters.
[[nodiscard]] bool isWhole(const launch::Family &given);

} // namespace lockstep::frontend::host
