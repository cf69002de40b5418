#pragma once

#include "frontend/compiler.h"
#include "launch/job.h"

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::frontend {

/// What the options of clBuildProgram or NVRTC ask of Clang.
struct DriverOptions {
  CompileOptions compile;
  /// Of OpenCL C. With no option it is the last of the 1.x versions.
  std::string standard = "CL1.2";
  bool allowsPartialGroups = false;
  /// A CUDA function that names no side is for the device.
  bool defaultsToDevice = false;
  /// Compile as `verify` does, so that any of its witnesses can be replayed.
  bool isLenient = false;
};

/// Throws InputError for an option that a driver would not know.
[[nodiscard]] DriverOptions readDriverOptions(const launch::Source &source);

/// What OpenCL source may use in a run. Clang is told of no others.
[[nodiscard]] std::vector<std::string> openCLExtensions();
[[nodiscard]] std::vector<std::string> openCLFeatures();

} // namespace lockstep::frontend
