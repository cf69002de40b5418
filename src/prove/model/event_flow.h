#pragma once

#include "ir/kernel.h"

namespace lockstep::prove {

/// Whether a wait leaves no execution of an asynchronous copy pending, since every path from the
/// copy passes its event on to that wait or to an earlier one. This needs no closed form of the
/// event, which a loop that chains its copies lacks.
[[nodiscard]] bool completesEvery(const ir::Kernel &kernel, ir::ValueId wait, ir::ValueId copy);

} // namespace lockstep::prove
