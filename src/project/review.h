#pragma once

#include "project/project_file.h"
#include "verify/result.h"

#include <string>
#include <vector>

namespace lockstep::project {

/// Gives each defect the user's reason, and the result too if all that it found is accepted.
void markAccepted(const ProjectFile &file, verify::KernelResult &result);

/// If all its findings are accepted but some doubts behind them are not, it stands and shows those.
void revealHidden(verify::KernelResult &result);

/// A message for each entry that had no effect on the results. One that fits no kernel counts only
/// if the run covered where that would be: `paths` are the files and folders that it was given.
[[nodiscard]] std::vector<std::string> idleEntries(const ProjectFile &file,
                                                   const std::vector<verify::KernelResult> &results,
                                                   const std::vector<std::string> &paths);

} // namespace lockstep::project
