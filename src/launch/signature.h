#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::launch {

struct Declaration {
  std::string name;
  /// The words before the name, with a blank between each two: "global const float *".
  std::string type;
};

/// A kernel's parameters as its text shows them, for where no compiler tells. Absent if the text
/// alone cannot: the kernel is in a header, is overloaded, or has directives among its parameters.
[[nodiscard]] std::optional<std::vector<Declaration>> parametersIn(std::string_view source,
                                                                   std::string_view kernel);

} // namespace lockstep::launch
