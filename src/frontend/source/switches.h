#pragma once

#include "frontend/source/run_clang.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace lockstep::frontend {

/// Enters in `result.switches` each macro whose definition an `#ifdef` of the user's passes over.
void noteSwitches(clang::Preprocessor &preprocessor, Compilation &result);

/// The macros that a build evidently defines: each is the only switch of a name that a kernel
/// lacks.
[[nodiscard]] std::set<std::string> neededSwitches(const Compilation &result);

} // namespace lockstep::frontend
