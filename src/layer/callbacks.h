#pragma once

#include "layer/words.h"

#include <memory>

namespace lockstep::layer {

/// A callback of the program's, which the driver will reach through one of ours.
struct Callback {
  Word function = 0;
  Word data = 0;
};

/// Changes the arguments of a call that registers a callback in which nothing may block. Null for
/// any other call. If the call succeeds, the callback frees the result.
[[nodiscard]] std::unique_ptr<Callback> wrapCallback(Function function, Words arguments);

} // namespace lockstep::layer
