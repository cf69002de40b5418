#pragma once

#include "frontend/host/launches/launch.h"

namespace lockstep::frontend::host {

/// "runner.cu:212". Where several launches share their sites, the constants that tell them apart.
[[nodiscard]] std::vector<std::string> labelsOf(const Signature &signature,
                                                const std::vector<Launch> &launches);

/// A name that no argument can have, and no other host value of the launch: "host::n".
[[nodiscard]] std::string hostName(const Launch &launch, Expr value);

/// What a proof for this launch takes for granted.
[[nodiscard]] std::vector<std::string> assumptionsOf(const Signature &signature,
                                                     const Launch &launch);

} // namespace lockstep::frontend::host
