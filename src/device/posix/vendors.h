#pragma once

#include "device/driver.h"

#include <filesystem>

namespace lockstep::device {

/// Replaces the usual folder of `.icd` files.
inline constexpr const char *vendorsVariable = "OCL_ICD_VENDORS";
/// Adds libraries to those that the files name.
inline constexpr const char *librariesVariable = "OCL_ICD_FILENAMES";

[[nodiscard]] std::filesystem::path usualVendorsFolder();
[[nodiscard]] std::vector<Driver> driversIn(const std::filesystem::path &folder);

} // namespace lockstep::device
