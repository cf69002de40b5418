#pragma once

#include "prove/terms/term.h"

#include <span>

namespace lockstep::prove {

struct Wish {
  Term variable;
  Int value = 0;
};

/// Gives each variable in turn the smallest value from its wish up that the formula seems to allow,
/// or else one below. Returns the equations, or false. Without them a solver would search among
/// products, where it is slowest.
[[nodiscard]] Term sampleValues(Term formula, std::span<const Wish> wishes);

} // namespace lockstep::prove
