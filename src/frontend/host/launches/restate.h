#pragma once

#include "frontend/host/launches/launch.h"

namespace lockstep::frontend::host {

/// Puts a visit in the kernel's terms, so that visits which differ only in the host's own affairs
/// give equal launches. Unless `exactNarrowing`, a 64-bit value is taken to fit the 32-bit size or
/// argument that it is passed as. Nothing if the launch turns out to be impossible.
[[nodiscard]] std::optional<Launch> restate(Pool &pool, const Signature &signature,
                                            const Visit &visit, bool exactNarrowing);

} // namespace lockstep::frontend::host
