#pragma once

#include "device/cuda/nvrtc.h"

namespace lockstep::device::cuda {

/// Compiles for a GPU of this capability, unless the options name an architecture. `cubin` stays
/// only if it is for that GPU. The log has what `ptxas -v` says. A source that was written for nvcc
/// gets a second try, without its host code and with stand-ins for the host's headers.
[[nodiscard]] Compiled compileSource(const Nvrtc &nvrtc, const launch::Source &source,
                                     Version capability);

} // namespace lockstep::device::cuda
