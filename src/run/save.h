#pragma once

#include "launch/test_file.h"
#include "run/result.h"

#include <span>

namespace lockstep::run {

/// Writes each output that has a `save` as the first device that ran its test left it. A file with
/// other contents stays unless `overwrites` is set. What goes wrong makes that test an Error.
void saveOutputs(const launch::TestFile &file, std::span<FileResult> results, bool overwrites);

} // namespace lockstep::run
