#pragma once

#include "verify/advice.h"

#include <optional>

namespace lockstep::verify {

/// For a race that stronger fences or atomics would prevent: which, and how. It finds that out by
/// running the witness again with the kernel changed.
[[nodiscard]] std::optional<Advice> handOffAdvice(const ir::Kernel &kernel,
                                                  const Sighting &sighting);

} // namespace lockstep::verify
