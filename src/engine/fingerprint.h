#pragma once

#include "ir/kernel.h"
#include "verify/check_kernel.h"

#include <string>

namespace lockstep::engine {

/// A digest of all that checkKernel is given, but for the deadline.
[[nodiscard]] std::string fingerprintOf(const ir::Kernel &kernel,
                                        const verify::KernelOptions &options);

} // namespace lockstep::engine
