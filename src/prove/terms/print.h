#pragma once

#include "prove/terms/term.h"

#include <string>

namespace lockstep::prove {

/// A term in the notation of C.
[[nodiscard]] std::string toString(Term term);

} // namespace lockstep::prove
