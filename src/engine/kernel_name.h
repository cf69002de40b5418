#pragma once

#include <string>
#include <string_view>

namespace lockstep::engine {

[[nodiscard]] std::string withoutTemplateArguments(std::string_view name);

/// Whether `wanted` is the name `kernel`, with or without its leading namespaces, its template
/// arguments and its spaces.
[[nodiscard]] bool namesKernel(std::string_view wanted, std::string_view kernel);

} // namespace lockstep::engine
