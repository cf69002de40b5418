#pragma once

#include "compile/builds.h"
#include "compile/targets.h"

#include <map>

namespace lockstep::compile {

/// Where the binaries go.
class Binaries {
public:
  /// `output` is a file, or a folder if it is one or ends in a slash. Names every binary before
  /// anything is built, and throws InputError if one would replace a source or a header, if there
  /// are several for one file, or if there is none.
  Binaries(const std::string &output, std::span<const launch::Source> sources,
           const std::vector<std::string> &otherInputs, const Targets &targets);

  /// Writes the binary of a successful attempt, all or nothing, and notes where. Throws InputError.
  void save(std::size_t source, std::size_t device, Attempt &attempt) const;

private:
  /// By the index of the source and that of the device.
  std::map<std::pair<std::size_t, std::size_t>, std::filesystem::path> files_;
};

} // namespace lockstep::compile
