#pragma once

#include "cli/compile_options.h"
#include "cli/output.h"
#include "launch/test_file.h"

namespace lockstep::cli {

struct Input {
  launch::Source source;
  /// Of a launch file.
  launch::Requirements requirements;
  /// The files that come before it in one program.
  std::vector<launch::Source> earlier;

  /// The whole program, with the version of OpenCL C that `run` would ask of this device.
  [[nodiscard]] launch::Source sourceFor(const device::DeviceInfo &device) const;
  /// Puts a message about a line of the whole program at that line of its own file.
  void relocate(compile::Diagnostic &diagnostic) const;
};

/// What the user named, each with its build options. A launch file comes once for each set of
/// options that its tests have. A file that cannot be read is an error in `output`, and is left
/// out.
[[nodiscard]] std::vector<Input> readInputs(const CompileOptions &options, Output &output);

} // namespace lockstep::cli
