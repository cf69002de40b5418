#pragma once

#include "frontend/recovery/fault.h"

#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace lockstep::frontend {

/// The errors in a CUDA file, as they come.
struct FaultLog {
  std::vector<Fault> faults;
  /// Those that no kernel can be kept apart from, such as one in a preprocessor directive.
  std::string fatal;
  /// Once the file is parsed, any further error is fatal.
  bool parsed = false;
};

/// Has the compiler go on past errors and enter them in `log`. It takes each unknown type for one
/// that converts to and from anything, so that host code which only passes it on still compiles.
void logFaults(clang::CompilerInstance &compiler, FaultLog &log);

} // namespace lockstep::frontend
