#pragma once

#include "report/json.h"

#include <cstdint>

namespace lockstep::report {

/// The files in `templates`.
enum class Template : std::uint8_t { Kernels, Campaign, Junit };

/// Whatever bytes the strings of `data` hold, they come out as text of the page.
[[nodiscard]] std::string fillTemplate(Template which, const Json &data);

} // namespace lockstep::report
