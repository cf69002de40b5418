#pragma once

#include "frontend/recovery/damage.h"

namespace lockstep::frontend {

/// Follows calls, variables and types from a declaration, in search of damage.
class Reach {
public:
  /// `anyTarget` is a fault in some device function, to which a pointer may lead.
  Reach(const Damage &damage, const Fault &first, const Fault *anyTarget)
      : damage_(damage), first_(first), anyTarget_(anyTarget) {}

  /// Null if all that `root` reaches is sound.
  [[nodiscard]] const Fault *faultOf(const clang::Decl &root);

private:
  struct Node {
    const Fault *fault = nullptr;
    std::vector<const clang::Decl *> uses;
  };

  const Node &nodeOf(const clang::Decl &decl);

  const Damage &damage_;
  const Fault &first_;
  const Fault *anyTarget_;
  llvm::DenseMap<const clang::Decl *, Node> nodes_;
  llvm::DenseSet<const clang::Decl *> sound_;
};

} // namespace lockstep::frontend
