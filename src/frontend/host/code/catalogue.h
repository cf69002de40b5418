#pragma once

#include "frontend/host/code/directives.h"
#include "frontend/host/code/mentions.h"
#include "frontend/host/code/strays.h"
#include "frontend/host/code/trust.h"

#include <deque>
#include <map>
#include <span>

namespace clang {
class ASTContext;
class VarDecl;
} // namespace clang

namespace lockstep::frontend::host {

struct Function {
  std::size_t number = 0;
  /// The definition, if there is one.
  const clang::FunctionDecl *decl = nullptr;
  Mentions mentions;
  bool hasBody = false;
  bool isInSystemHeader = false;
  /// One of the user's kernels.
  bool isKernel = false;
  /// It launches a kernel or names one, or names a function that does.
  bool leadsToLaunch = false;
  bool isMentioned = false;
  /// It may be called in a way that is not seen, with any arguments.
  bool isEntry = false;
  /// The statements that a pragma may have several of the host's threads run.
  std::vector<const clang::Stmt *> parallel;
};

/// The functions of a file, and how they refer to each other.
class Catalogue {
public:
  /// `declarations` are the file's top-level ones, and the instances of templates.
  Catalogue(std::span<const clang::Decl *const> declarations, Trust &trust, const Strays &strays,
            const Directives &directives);

  Function &operator[](const clang::FunctionDecl &decl);
  [[nodiscard]] std::deque<Function> &functions() { return functions_; }
  /// What the initialisers of global variables name.
  [[nodiscard]] const Mentions &globals() const { return globals_; }

  [[nodiscard]] bool leadsToLaunch(const Mentions &mentions);
  /// Whether its statements may be interpreted.
  [[nodiscard]] bool canFollow(const Function &function);
  [[nodiscard]] bool mayDiffer(const clang::Decl &decl) { return trust_.mayDiffer(decl); }
  /// Whether a variable that only this file can name is only ever read.
  [[nodiscard]] bool neverChanges(const clang::VarDecl &variable) const;
  /// The device's variables that a kernel, or what it calls, does more with than read.
  [[nodiscard]] const std::vector<const clang::VarDecl *> &changedBy(const Function &kernel);

private:
  void add(const clang::Decl &decl);
  void addMentioned(const Mentions &mentions);
  void addInstance(const clang::ValueDecl &decl);
  void findLaunchers();
  void findEntries();

  Trust &trust_;
  const Strays &strays_;
  const Directives &directives_;
  std::map<const Function *, std::vector<const clang::VarDecl *>> changed_;
  std::deque<Function> functions_;
  llvm::DenseMap<const clang::FunctionDecl *, Function *> known_;
  Mentions globals_;
  llvm::DenseSet<const clang::Decl *> exposed_;
  llvm::DenseSet<const clang::Decl *> instances_;
};

} // namespace lockstep::frontend::host
