#pragma once

#include "layer/words.h"

namespace lockstep::layer {

/// Programs call the functions of extensions directly, past all layers. This gives a stand-in for
/// one that they have looked up, which records the call and then makes it.
[[nodiscard]] Word standInFor(const char *name, Word function);

} // namespace lockstep::layer
