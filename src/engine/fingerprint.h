#pragma once

#include "frontend/compiler.h"
#include "verify/check_kernel.h"

#include <string>

namespace lockstep::engine {

/// A digest of all that checkKernel is given, but for the deadline.
[[nodiscard]] std::string fingerprintOf(const frontend::Launched &launched,
                                        const verify::KernelOptions &options);

} // namespace lockstep::engine
