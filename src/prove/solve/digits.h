#pragma once

#include "prove/solve/context.h"

namespace lockstep::prove {

/// Whether a term divides something that varies within a launch by an open size.
[[nodiscard]] bool takesIndexApart(Term term);

/// Kernels take a flat index apart by open sizes, and put the digits together by strides. This
/// makes variables of the quotient and remainder by one such size, and writes the index in them.
/// The result follows from the formula. It is the formula itself if there is nothing to name.
[[nodiscard]] Term nameDigits(Term formula, Context &context);

} // namespace lockstep::prove
