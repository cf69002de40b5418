#pragma once

#include "cli/compile_options.h"
#include "cli/output.h"
#include "launch/test_file.h"

namespace lockstep::cli {

struct Input {
  launch::Source source;
  /// Of a launch file.
  launch::Requirements requirements;

  /// With the version of OpenCL C that `run` would ask of this device.
  [[nodiscard]] launch::Source sourceFor(const device::DeviceInfo &device) const;
};

/// What the user named, each with its build options. A launch file comes once for each set of
/// options that its tests have. A file that cannot be read is an error in `output`, and is left
/// out.
[[nodiscard]] std::vector<Input> readInputs(const CompileOptions &options, Output &output);

} // namespace lockstep::cli
