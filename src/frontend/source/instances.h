#pragma once

#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace lockstep::frontend {

/// Answers `#pragma lockstep_instances` with code that instantiates those of `instances` whose
/// kernel template is defined by then.
void addInstancePragma(clang::CompilerInstance &compiler,
                       const std::vector<std::string> &instances);

} // namespace lockstep::frontend
