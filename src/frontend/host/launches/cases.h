#pragma once

#include "frontend/host/launches/launch.h"

namespace lockstep::frontend::host {

/// Drops what follows plainly from the other facts. Says whether they may all hold.
[[nodiscard]] bool simplifyFacts(Pool &pool, std::vector<Expr> &facts);

/// Leaves only the facts that share an unknown with the launch, if only through other facts.
void dropUnrelatedFacts(Visit &visit);

/// Simplifies a visit by its facts, and splits it where that makes the block constant or decides
/// whether two pointers are one. Leaves out the cases that cannot happen or that the hardware
/// rejects.
[[nodiscard]] std::vector<Visit> casesOf(Pool &pool, const Signature &signature, Visit visit);

} // namespace lockstep::frontend::host
