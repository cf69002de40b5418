#pragma once

#include "prove/model/walk.h"

namespace lockstep::prove {

/// Runs the kernel symbolically, once. The model is sound if the plan is not outdated afterwards
/// and its hypotheses hold.
[[nodiscard]] AccessModel buildModel(TermPool &pool, const ir::Kernel &kernel,
                                     const KernelFacts &analysis, const LaunchSpace &space,
                                     Plan &plan);

} // namespace lockstep::prove
