#pragma once

#include <string_view>

namespace lockstep::launch {

/// Whether a POSIX extended regular expression matches anywhere in a short text. Throws InputError
/// for a pattern that is not valid, whatever the text.
[[nodiscard]] bool matchesPattern(std::string_view pattern, std::string_view text);

} // namespace lockstep::launch
