#pragma once

#include "watch/kernels/workbench.h"

namespace lockstep::watch {

/// For a kernel that cannot be checked at all.
[[nodiscard]] verify::KernelResult notChecked(const std::string &why);

/// Takes the prover's result for any contents of memory, where that is no proof, and gives the
/// verdict on the launch that was really made.
///
/// A run with no race does the same under every schedule, unless atomics decide something. So one
/// clean run proves a launch for its contents, and for all contents if none of them mattered in it.
[[nodiscard]] verify::KernelResult settle(verify::KernelResult proof, const Launch &launch,
                                          Workbench &workbench);

/// For a proof that assumes an image's bounds: a defect if a run leaves them, and else that proof.
[[nodiscard]] verify::KernelResult testBounds(verify::KernelResult proof, const Launch &launch,
                                              Workbench &workbench);

} // namespace lockstep::watch
