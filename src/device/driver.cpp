#include "device/driver.h"

#include <array>
#include <format>
#include <utility>

namespace lockstep::device {

std::string textOf(Version version) { return std::format("{}.{}", version.major, version.minor); }

std::string_view nameOf(DeviceType type) {
  constexpr std::array names = {"cpu", "gpu", "accelerator", "other"};
  return names.at(std::min<std::size_t>(std::to_underlying(type), names.size() - 1));
}

} // namespace lockstep::device
