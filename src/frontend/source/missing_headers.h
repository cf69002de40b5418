#pragma once

#include "frontend/source/run_clang.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace lockstep::frontend {

/// Looks in the project for each header that is not on the include path. If `mayBeAbsent`, one that
/// is not there either is taken to be empty, or to be the CUDA headers that it is known to bring
/// in. All of this is entered in `result`.
void supplyMissingHeaders(clang::Preprocessor &preprocessor, const CompileOptions &options,
                          bool mayBeAbsent, Compilation &result);

} // namespace lockstep::frontend
