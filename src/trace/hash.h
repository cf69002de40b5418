#pragma once

#include "trace/functions.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <span>

namespace lockstep::trace {

[[nodiscard]] inline Word hashOf(std::span<const std::byte> bytes, Word seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

[[nodiscard]] inline Word mixed(Word seed, Word word) {
  return hashOf(std::as_bytes(std::span(&word, 1)), seed);
}

} // namespace lockstep::trace
