#pragma once

#include "launch/outline.h"
#include "launch/test_file.h"

/// The freedom that the languages leave a driver in floating point.
namespace lockstep::reduce {

/// Forbids the fusing of a product with a sum, and drops the options for fast arithmetic.
void pinRounding(launch::TestFile &file);
inline constexpr std::string_view noContractionPragma = "#pragma OPENCL FP_CONTRACT OFF\n";

/// What else lets a driver round otherwise than the simulator does. Absent if nothing does.
[[nodiscard]] std::optional<std::string> roundingFreedom(const launch::TestFile &file,
                                                         const launch::Outline &outline);

/// How far that may move a value in an array whose largest finite one has that size.
[[nodiscard]] launch::Tolerance roundingTolerance(launch::Scalar scalar, double largest);
/// Gives that much to each floating-point output of the one test, unless it has more.
void allowForRounding(launch::TestFile &answered);

} // namespace lockstep::reduce
