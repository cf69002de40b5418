#pragma once

#include "launch/test_file.h"

namespace lockstep::reduce {

/// A C program that needs only the driver and the launch's data files. It gives status 1 if an
/// output is wrong.
struct HostProgram {
  std::string text;
  /// To build and run it.
  std::string command;
  /// Those that it builds the kernel with.
  std::string options;
};

/// For a file with one test that has an input for each parameter, in their order. It runs on the
/// device of that name, or else on the first.
[[nodiscard]] HostProgram hostProgramOf(const launch::TestFile &file, const std::string &device);

} // namespace lockstep::reduce
