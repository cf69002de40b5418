#pragma once

#include "prove/prover.h"

#include <functional>
#include <optional>
#include <string>

namespace lockstep::prove {

/// Looks for a simple condition on the launch and the scalar arguments that excludes `witness` and
/// under which the kernel is proved. It must admit some input that `isRealistic` accepts.
[[nodiscard]] std::optional<std::string>
findPrecondition(const ir::Kernel &kernel, const Request &request, const launch::Launch &witness,
                 const Confirm &confirm, const std::function<bool(const Candidate &)> &isRealistic);

} // namespace lockstep::prove
