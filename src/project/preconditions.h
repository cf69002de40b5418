#pragma once

#include "verify/result.h"

#include <filesystem>
#include <string>
#include <vector>

namespace lockstep::project {

struct Recording {
  std::size_t newTables = 0;
  /// A sentence for each kernel whose conditions no table can state.
  std::vector<std::string> omissions;
};

/// Adds to the end of a project file, which is made if need be, a table for each precondition among
/// the results that it lacks. Throws InputError.
Recording recordPreconditions(const std::vector<verify::KernelResult> &results,
                              const std::filesystem::path &projectFile);

} // namespace lockstep::project
