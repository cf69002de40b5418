#pragma once

#include "device/shared_library.h"

#include <filesystem>
#include <vector>

/// Where the parts of a CUDA toolkit are.
namespace lockstep::device::cuda {

/// Opens NVRTC. A driver runs no code from a later major version than its own, so NVRTC up to
/// `driverMajor` is preferred. Throws Failure, which says what to install.
[[nodiscard]] SharedLibrary findNvrtc(unsigned driverMajor);

/// Loads the library that NVRTC opens by name, from NVRTC's folder, which the system may not
/// search.
void preloadBuiltins(const std::filesystem::path &nvrtc, int major, int minor);

/// The folders of `cuda_fp16.h` and CUB that belong to this NVRTC. Empty if it came alone.
[[nodiscard]] std::vector<std::string> headersOf(const std::filesystem::path &nvrtc);

} // namespace lockstep::device::cuda
