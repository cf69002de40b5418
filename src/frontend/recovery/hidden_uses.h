#pragma once

#include "frontend/recovery/damage.h"

namespace lockstep::frontend {

/// What errors kept out of Clang's tree that bears on kernels.
struct HiddenUses {
  struct Place {
    clang::SourceLocation location;
    const Fault *fault = nullptr;
  };
  /// For a kernel or kernel template, the first place where a launch or instantiation may be lost.
  llvm::DenseMap<const clang::Decl *, Place> uses;
  /// Each `__global__` that gave no declaration.
  std::vector<Place> lostKernels;
};

[[nodiscard]] HiddenUses findHiddenUses(std::span<const Fault> faults,
                                        const std::vector<Unit> &units, TokenLog &tokens,
                                        const Damage &damage);

} // namespace lockstep::frontend
