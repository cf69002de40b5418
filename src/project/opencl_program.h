#pragma once

#include "project/host_sources.h"

#include <string>
#include <vector>

namespace lockstep::project {

/// The files that the host puts before this one, if it includes it as a string: first each that has
/// no kernel and is only ever included alone, then those before it in the longest run that has it.
[[nodiscard]] std::vector<std::string> precedingParts(const std::string &file, HostSources &host);

struct ProgramMacros {
  /// As `N=4`: those that the program uses and only the host defines.
  std::vector<std::string> needed;
  /// Each set of the host's macros without which some kernel is left out.
  std::vector<std::vector<std::string>> switches;
};

/// `parts` ends with the file whose kernels are wanted. What `flags` define is left out.
[[nodiscard]] ProgramMacros macrosOf(const std::vector<std::string> &parts,
                                     const std::vector<std::string> &flags, HostSources &host);

} // namespace lockstep::project
