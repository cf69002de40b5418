#include "trace/variant.h"

#include "device/archive.h"
#include "support/fields.h"
#include "support/files.h"

namespace lockstep::trace {

// NOLINTNEXTLINE(misc-use-internal-linkage): cereal looks for it in the namespace of its type.
LOCKSTEP_FIELDS(Sighting, kind, kernel, deadArray, argument, offset, channelType, data)

std::string replacementName(std::string_view source) {
  // A driver reads no further than a zero.
  return digestOf(source.substr(0, source.find('\0'))) + ".cl";
}

std::string macroOfBuild(std::string_view options) { return "LOCKSTEP_BUILD_" + digestOf(options); }

std::string encode(const Sighting &sighting) { return device::bytesOf(sighting); }

std::vector<Sighting> decodeSightings(std::string_view bytes) {
  device::Reader reader(std::as_bytes(std::span(bytes)));
  std::vector<Sighting> sightings;
  try {
    for (Sighting next; !reader.isAtEnd(); sightings.push_back(std::move(next)))
      reader(next);
  } catch (const cereal::Exception &) { // NOLINT(bugprone-empty-catch): a crash cut the last short.
  }
  return sightings;
}

} // namespace lockstep::trace
