#pragma once

#include "trace/hash.h"

#include <type_traits>

namespace lockstep::layer {

using trace::Function;
using trace::hashOf;
using trace::mixed;
using trace::Word;
using Words = std::span<Word>;

template <class Value>
[[nodiscard]] Word wordOf(Value value) {
  if constexpr (std::is_pointer_v<Value>)
    return reinterpret_cast<Word>(value);
  else
    return static_cast<Word>(value);
}

template <class Value>
[[nodiscard]] Value as(Word word) {
  if constexpr (std::is_pointer_v<Value>)
    return reinterpret_cast<Value>(word); // NOLINT(performance-no-int-to-ptr)
  else
    return static_cast<Value>(word);
}

[[nodiscard]] inline std::span<const std::byte> bytesAt(Word address, Word count) {
  return {as<const std::byte *>(address), address == 0 ? 0 : count};
}

} // namespace lockstep::layer
