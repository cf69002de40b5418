#include "trace/variant.h"

#include "support/fields.h"
#include "support/files.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/string.hpp>

#include <spanstream>
#include <sstream>

namespace lockstep::trace {

// NOLINTNEXTLINE(misc-use-internal-linkage): cereal looks for it in the namespace of its type.
LOCKSTEP_FIELDS(Sighting, kind, kernel, deadArray, argument, offset, channelType, data)

std::string replacementName(std::string_view source) {
  // A driver reads no further than a zero.
  return digestOf(source.substr(0, source.find('\0'))) + ".cl";
}

std::string macroOfBuild(std::string_view options) { return "LOCKSTEP_BUILD_" + digestOf(options); }

std::string encode(const Sighting &sighting) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(sighting);
  return std::move(stream).str();
}

std::vector<Sighting> decodeSightings(std::string_view bytes) {
  std::ispanstream stream(bytes);
  std::vector<Sighting> sightings;
  try {
    for (Sighting next; stream.peek() != EOF; sightings.push_back(std::move(next)))
      cereal::BinaryInputArchive{stream}(next);
  } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): a crash cut the last short.
  }
  return sightings;
}

} // namespace lockstep::trace
