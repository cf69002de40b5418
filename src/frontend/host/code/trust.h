#pragma once

#include "frontend/host/code/device_text.h"

namespace clang {
class Decl;
} // namespace clang

namespace lockstep::frontend {
class Damage;
}

namespace lockstep::frontend::host {

/// Says which declarations mean to the host's compiler what they mean here.
class Trust {
public:
  /// `damage` is null if the file has no error.
  Trust(const DeviceText &deviceText, const Damage *damage)
      : deviceText_(deviceText), damage_(damage) {}

  /// Whether its text, or a constant or type that it uses, may differ. What it calls at run time
  /// does not count.
  bool mayDiffer(const clang::Decl &decl);

private:
  class Uses;

  /// Whether the host's compiler may choose an overload or a specialisation that was skipped here.
  [[nodiscard]] bool mayHaveRival(const clang::Decl &decl) const;

  const DeviceText &deviceText_;
  const Damage *damage_;
  llvm::DenseMap<const clang::Decl *, bool> known_;
};

} // namespace lockstep::frontend::host
