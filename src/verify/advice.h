#pragma once

#include "ir/kernel.h"
#include "verify/sighting.h"

#include <string>

namespace lockstep::verify {

/// Either part is empty if there is nothing useful to say.
struct Advice {
  /// What is wrong, to follow the name of the defect: "the hand-off lacks a fence".
  std::string fault;
  std::string cure;
};

[[nodiscard]] Advice adviceFor(const ir::Kernel &kernel, const Sighting &sighting);

} // namespace lockstep::verify
