#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// OpenCL's constants for images and samplers, as launch files spell them.
namespace lockstep::launch {

struct Constant {
  std::string_view name;
  std::uint32_t value = 0;
  /// The number of lengths that an image type has, of channels in an order, or of bytes in one.
  unsigned count = 0;
  /// For a channel type: `count` bytes hold all the channels.
  bool isPacked = false;
  bool isArray = false;
};

inline constexpr auto imageTypes = std::to_array<Constant>({
    {"2d", 0x10F1, 2},
    {"3d", 0x10F2, 3},
    {.name = "2d_array", .value = 0x10F3, .count = 3, .isArray = true},
    {"1d", 0x10F4, 1},
    {.name = "1d_array", .value = 0x10F5, .count = 2, .isArray = true},
    {"1d_buffer", 0x10F6, 1},
});

[[nodiscard]] constexpr std::string_view nameOfLength(const Constant &imageType, unsigned axis) {
  constexpr std::array names = {"image_width", "image_height", "image_depth"};
  return imageType.isArray && axis + 1 == imageType.count ? "image_array_size" : names.at(axis);
}

inline constexpr auto channelOrders = std::to_array<Constant>({
    {"R", 0x10B0, 1},
    {"A", 0x10B1, 1},
    {"RG", 0x10B2, 2},
    {"RA", 0x10B3, 2},
    {"RGB", 0x10B4, 3},
    {"RGBA", 0x10B5, 4},
    {"BGRA", 0x10B6, 4},
    {"ARGB", 0x10B7, 4},
    {"INTENSITY", 0x10B8, 1},
    {"LUMINANCE", 0x10B9, 1},
    {"Rx", 0x10BA, 2},
    {"RGx", 0x10BB, 3},
    {"RGBx", 0x10BC, 4},
    {"DEPTH", 0x10BD, 1},
    {"sRGBA", 0x10C1, 4},
    {"sBGRA", 0x10C2, 4},
    {"ABGR", 0x10C3, 4},
});

inline constexpr auto channelTypes = std::to_array<Constant>({
    {"SNORM_INT8", 0x10D0, 1},
    {"SNORM_INT16", 0x10D1, 2},
    {"UNORM_INT8", 0x10D2, 1},
    {"UNORM_INT16", 0x10D3, 2},
    {"UNORM_SHORT_565", 0x10D4, 2, true},
    {"UNORM_SHORT_555", 0x10D5, 2, true},
    {"UNORM_INT_101010", 0x10D6, 4, true},
    {"SIGNED_INT8", 0x10D7, 1},
    {"SIGNED_INT16", 0x10D8, 2},
    {"SIGNED_INT32", 0x10D9, 4},
    {"UNSIGNED_INT8", 0x10DA, 1},
    {"UNSIGNED_INT16", 0x10DB, 2},
    {"UNSIGNED_INT32", 0x10DC, 4},
    {"HALF_FLOAT", 0x10DD, 2},
    {"FLOAT", 0x10DE, 4},
});

inline constexpr auto addressingModes = std::to_array<Constant>({
    {"none", 0x1130},
    {"clamp_to_edge", 0x1131},
    {"clamp", 0x1132},
    {"repeat", 0x1133},
    {"mirrored_repeat", 0x1134},
});

inline constexpr auto filterModes =
    std::to_array<Constant>({{"nearest", 0x1140}, {"linear", 0x1141}});

} // namespace lockstep::launch
