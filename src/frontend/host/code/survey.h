#pragma once

#include "frontend/host/code/catalogue.h"
#include "frontend/host/code/types.h"

namespace lockstep::frontend::host {

/// How a file's host code uses one kernel.
struct KernelUses {
  std::vector<Visit> visits;
  /// One run of the program plainly launches it more than once.
  bool isRepeated = false;
  /// Why it may also be launched in some other way. Empty if it cannot.
  std::string openBecause;
};

/// Runs every function that can be entered from outside, and then each that these lose track of.
[[nodiscard]] std::map<const Function *, KernelUses> survey(const clang::ASTContext &context,
                                                            Catalogue &catalogue,
                                                            const Strays &strays, Layout &layout,
                                                            Pool &pool);

} // namespace lockstep::frontend::host
