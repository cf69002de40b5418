#pragma once

#include "prove/solve/context.h"

namespace lockstep::prove {

/// Whether a formula is an equation with a side for each of two threads.
[[nodiscard]] bool equatesThreads(Term formula);

/// Whether a term divides an index by an open size, or the linear id in a block of open shape.
[[nodiscard]] bool takesIndexApart(Term term);

/// The parts of a formula that its digits could matter to: tests of data alone are left out.
[[nodiscard]] Term aboutIndices(Term formula);

/// Kernels take a flat index apart by open sizes, and put the digits together by strides. This
/// makes variables of the quotient and remainder by one such size, and writes the index in them.
/// The result follows from the formula. It is the formula itself if there is nothing to name.
[[nodiscard]] Term nameDigits(Term formula, Context &context);

} // namespace lockstep::prove
