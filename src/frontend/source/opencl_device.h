#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::frontend {

struct Device {
  std::vector<std::string> flags;
  std::string assumption;
};

/// For source that asks for a vendor's extensions, a device that has them: that of the vendor whose
/// extension `flags` define, or else of the first that the source names.
[[nodiscard]] std::optional<Device> deviceFor(std::string_view source,
                                              const std::vector<std::string> &flags);

} // namespace lockstep::frontend
