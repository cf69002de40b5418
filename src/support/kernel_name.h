#pragma once

#include <string>
#include <string_view>

namespace lockstep {

[[nodiscard]] std::string withoutTemplateArguments(std::string_view name);

/// Whether `wanted` is the name `kernel`, with or without its leading namespaces, its template
/// arguments and its spaces.
[[nodiscard]] bool namesKernel(std::string_view wanted, std::string_view kernel);

/// Selects kernels. A part that is empty fits all.
struct KernelPattern {
  /// As for `namesKernel`.
  std::string name;
  /// As for `matchesPath`, of the file that holds the definition.
  std::string file;

  [[nodiscard]] bool matches(std::string_view kernel, const std::string &definedIn) const;
};

} // namespace lockstep
