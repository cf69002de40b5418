#pragma once

#include "report/run.h"
#include "report/text.h"

#include <string>

namespace lockstep::report {

/// The results of a whole project: one entry for all that ended alike for one definition, long
/// assumptions just once, no notes on proofs, and the gravest last, where a terminal shows them.
[[nodiscard]] std::string digestOf(const Run &run, TextReport &text);

} // namespace lockstep::report
