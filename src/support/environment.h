#pragma once

#include <cstdlib>
#include <string_view>

namespace lockstep {

/// Empty if it is not set.
[[nodiscard]] inline std::string_view environmentVariable(const char *name) {
  const char *value = std::getenv(name);
  return value == nullptr ? "" : value;
}

} // namespace lockstep
