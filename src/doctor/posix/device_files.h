#pragma once

#include "doctor/report.h"

#include <filesystem>

namespace lockstep::doctor {

/// The files below `root`, which is /dev, through which drivers reach their hardware.
[[nodiscard]] std::vector<std::filesystem::path> deviceFiles(const std::filesystem::path &root);
/// One for each group of them that this user may not open.
[[nodiscard]] std::vector<Problem> permissionProblems(const std::filesystem::path &root);

} // namespace lockstep::doctor
