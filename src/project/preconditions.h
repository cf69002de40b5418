#pragma once

#include "verify/result.h"

#include <filesystem>
#include <vector>

namespace lockstep::project {

/// Adds to the end of a project file, which is made if need be, a table for each precondition among
/// the results that it lacks. Gives their number. Throws InputError.
std::size_t recordPreconditions(const std::vector<verify::KernelResult> &results,
                                const std::filesystem::path &projectFile);

} // namespace lockstep::project
