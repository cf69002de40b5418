#pragma once

#include "device/session.h"

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace lockstep::doctor {

/// A kernel whose output the host can work out exactly.
struct KnownAnswer {
  using Words = std::span<const std::uint32_t>;
  enum class Memory : std::uint8_t { Buffers, SharedVirtual, Images };

  std::string name;
  std::string kernel;
  /// Tests with the same source share a build.
  launch::Source source;
  Memory memory = Memory::Buffers;
  std::function<std::uint32_t(Words input, std::uint32_t index, std::uint32_t groupSize)> answer;
};

/// Those for all that a device claims, the most basic first.
[[nodiscard]] std::vector<KnownAnswer> knownAnswersFor(const device::DeviceInfo &device);

} // namespace lockstep::doctor
