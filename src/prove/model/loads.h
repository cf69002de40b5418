#pragma once

#include "prove/model/walk.h"

namespace lockstep::prove {

/// What a load gives: as much as is known of the memory that it reads.
[[nodiscard]] Value loadedValue(Walk &walk, ir::ValueId load);

} // namespace lockstep::prove
