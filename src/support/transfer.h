#pragma once

#include <cerrno>
#include <span>

namespace lockstep {

/// Repeats a partial read or write until all of `bytes` has moved, or the other end has gone.
template <class Byte, class Step>
bool transfer(std::span<Byte> bytes, Step step) {
  while (!bytes.empty()) {
    const auto moved = step(bytes);
    if (moved > 0)
      bytes = bytes.subspan(static_cast<std::size_t>(moved));
    else if (moved == 0 || errno != EINTR)
      return false;
  }
  return true;
}

} // namespace lockstep
