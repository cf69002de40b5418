#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// What `lockstep emi` and the layer tell each other, through the files in a folder.
namespace lockstep::trace {

/// The folder. If it is set, the layer runs a variant of the program and traces nothing.
inline constexpr const char *variantVariable = "LOCKSTEP_EMI_FOLDER";
/// They follow the program's own build options.
inline constexpr const char *optionsVariable = "LOCKSTEP_EMI_OPTIONS";
/// If it is set, the device at this place is the only one, of whatever type the program asks for.
inline constexpr const char *deviceVariable = "LOCKSTEP_DEVICE";

/// The file that takes the place of a source.
[[nodiscard]] std::string replacementName(std::string_view source);
/// The macro that the layer defines in a build with these options of the program's.
[[nodiscard]] std::string macroOfBuild(std::string_view options);

/// A kernel's last parameter is the dead array if its name starts so. Each int holds its own index.
inline constexpr std::string_view deadArrayStem = "lockstep_dead";
inline constexpr unsigned deadArrayLength = 16;

/// The file to which every process adds its sightings.
inline constexpr const char *sightingsName = "sightings";
/// What it is renamed to when a sighting cannot be written, which takes no room on the disk.
inline constexpr const char *incompleteSightingsName = "incomplete";
inline constexpr std::uint64_t mostSightedBytes = std::uint64_t{1} << 29U;

struct Sighting {
  enum class Kind : std::uint8_t {
    Launch,   ///< The first of a kernel. `data` is the device's name.
    Read,     ///< Of memory that `kernel` had last as its `argument`.
    Overflow, ///< More was read than is kept.
  };

  Kind kind = Kind::Read;
  std::string kernel;
  /// Of a launch: the name of its dead array, if it has one.
  std::string deadArray;
  std::uint64_t argument = 0;
  std::uint64_t offset = 0;
  /// Of an image's channels, as OpenCL numbers them. Zero for a buffer.
  std::uint32_t channelType = 0;
  std::string data;
};

[[nodiscard]] std::string encode(const Sighting &sighting);
/// As far as they are whole.
[[nodiscard]] std::vector<Sighting> decodeSightings(std::string_view bytes);

} // namespace lockstep::trace
