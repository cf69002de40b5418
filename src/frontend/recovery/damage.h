#pragma once

#include "frontend/recovery/fault.h"
#include "frontend/recovery/outline.h"

#include <span>

namespace lockstep::frontend {

/// Which declarations may mean something else than they would without a file's errors.
///
/// Clang reports an error once, and then silently drops or bends code that uses what the error
/// spoilt. So damage is traced through names in the text, which holds all that was dropped.
class Damage {
public:
  struct Cause {
    const Fault *fault = nullptr;
    /// Code may be missing from the tree. Otherwise a type is merely a stand-in.
    bool drops = false;
  };

  Damage(std::span<const Fault> faults, const std::vector<Unit> &units, TokenLog &tokens);

  /// Of its own text, or of that from which it was instantiated; not of what it calls.
  [[nodiscard]] Cause of(const clang::Decl &decl) const;
  [[nodiscard]] Cause of(const Unit &unit) const { return unitCauses_[&unit - units_.data()]; }
  [[nodiscard]] Cause ofName(const clang::IdentifierInfo *name) const {
    return names_.lookup(name).cause;
  }
  /// A fault whose effect cannot be traced, if any.
  [[nodiscard]] const Fault *ofEverything() const { return everything_; }

private:
  struct Name {
    Cause cause;
    bool reachesSystemHeaders = false;
  };

  void place(const Fault &fault);
  void markInstance(const clang::Decl &instance, const Fault &fault);
  void mark(std::size_t unit, Cause cause, std::size_t token);
  void markGap(std::size_t gap, Cause cause);
  void markFunction(const clang::FunctionDecl &function, Cause cause, std::size_t token,
                    bool isSystem);
  void markName(const clang::IdentifierInfo *name, Cause cause, bool reachesSystemHeaders);
  void spread();
  void scan(std::size_t unit);

  std::span<const Fault> faults_;
  const std::vector<Unit> &units_;
  TokenLog &tokens_;
  std::vector<Cause> unitCauses_;
  /// By canonical declaration.
  llvm::DenseMap<const clang::Decl *, Cause> decls_;
  llvm::DenseMap<const clang::IdentifierInfo *, Name> names_;
  bool anySystemName_ = false;
  bool changed_ = false;
  const Fault *everything_ = nullptr;
};

/// Whether device code may call this function, if only in a constant expression.
[[nodiscard]] bool isForDevice(const clang::FunctionDecl &function);

} // namespace lockstep::frontend
