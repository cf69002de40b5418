#pragma once

#include <cstdint>

/// The instructions on images, in a kernel that is translated for a run:
///
/// - `ImageQuery` [image] to I32. imm: an `ImageProperty`.
/// - `ImageRead` [image, I64 sampler, x, y, z] to one channel. imm: a packed `ImageChannel`.
///   With `pure` it may be dropped if unused, since that of another channel shows the same defects.
/// - `ImageWrite` [image, x, y, z, red, green, blue, alpha]. imm: a `ChannelKind`.
///
/// Coordinates are I32, or all F32 in a read. An array's layer follows the last one of a layer, and
/// those that are left over are zero. A channel is F32 or I32.
namespace lockstep::ir {

enum class ImageProperty : std::uint8_t { Width, Height, Depth, Layers, ChannelOrder, ChannelType };
enum class ChannelKind : std::uint8_t { Real, Signed, Unsigned };

inline constexpr unsigned colourChannels = 4;

struct ImageChannel {
  ChannelKind kind = ChannelKind::Real;
  /// Red is 0 and alpha is 3.
  unsigned index = 0;

  [[nodiscard]] constexpr std::uint64_t packed() const {
    return static_cast<std::uint64_t>(kind) | std::uint64_t{index} << 8U;
  }
  [[nodiscard]] static constexpr ImageChannel unpack(std::uint64_t immediate) {
    return {static_cast<ChannelKind>(immediate & 0xffU), static_cast<unsigned>(immediate >> 8U)};
  }
};

/// OpenCL's CL_MEM_OBJECT_IMAGE*.
enum class ImageType : std::uint16_t {
  Plane = 0x10f1,
  Volume,
  PlaneArray,
  Line,
  LineArray,
  Buffer,
};

/// A `sampler_t`, whose bits are as in Clang's opencl-c-base.h.
struct Sampler {
  enum class Addressing : std::uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

  bool isNormalised = false;
  Addressing addressing = Addressing::None;
  bool isLinear = false;

  [[nodiscard]] constexpr std::uint64_t packed() const {
    return (isNormalised ? 1U : 0U) | static_cast<std::uint64_t>(addressing) << 1U |
           (isLinear ? 0x20U : 0x10U);
  }
  [[nodiscard]] static constexpr Sampler unpack(std::uint64_t bits) {
    return {(bits & 1U) != 0, static_cast<Addressing>(bits >> 1U & 7U), (bits & 0x20U) != 0};
  }
};

} // namespace lockstep::ir
