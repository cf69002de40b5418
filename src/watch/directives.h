#pragma once

#include <string>
#include <vector>

namespace lockstep::watch {

/// A line for the preprocessor, whether or not it is in a comment or a branch that is taken.
struct Directive {
  /// "define"
  std::string name;
  std::string rest;

  /// The identifiers in `rest`.
  [[nodiscard]] std::vector<std::string> names() const;

  friend bool operator==(const Directive &, const Directive &) = default;
};

[[nodiscard]] std::vector<Directive> directivesOf(std::string_view source);

} // namespace lockstep::watch
