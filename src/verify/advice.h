#pragma once

#include "ir/kernel.h"
#include "simulate/simulator.h"

#include <string>

namespace lockstep::verify {

/// The likely cure for a defect; empty if there is nothing useful to say.
[[nodiscard]] std::string adviceFor(const ir::Kernel &kernel, const simulate::Finding &finding);

} // namespace lockstep::verify
