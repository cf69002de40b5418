#include "frontend/recovery/recovery.h"

#include "frontend/recovery/fault_log.h"
#include "frontend/recovery/hidden_uses.h"
#include "frontend/recovery/reach.h"
#include "frontend/recovery/wreck.h"
#include "frontend/source/run_clang.h"
#include "support/text.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Frontend/CompilerInstance.h>

#include <functional>

namespace lockstep::frontend {

struct Recovery::State {
  explicit State(clang::Preprocessor &preprocessor) : tokens(preprocessor) {}

  TokenLog tokens;
  FaultLog log;
  // The rest is filled only if there were errors.
  std::vector<Unit> units;
  std::unique_ptr<Damage> damage;
  std::unique_ptr<Reach> reach;
  HiddenUses hidden;
  /// The faults that were reported with some kernel.
  llvm::DenseSet<const Fault *> reported;
};

class Recovery::Analyser : public clang::ASTConsumer {
public:
  explicit Analyser(Recovery &recovery) : recovery_(recovery) {}

  void HandleTranslationUnit(clang::ASTContext & /*context*/) override { recovery_.analyse(); }

private:
  Recovery &recovery_;
};

/// Holds everything back until the end of the file, when it is known what is sound.
class Recovery::Guard : public clang::ASTConsumer {
public:
  Guard(State &state, std::unique_ptr<clang::ASTConsumer> generator)
      : state_(state), generator_(std::move(generator)) {}

  void Initialize(clang::ASTContext &context) override { generator_->Initialize(context); }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *decl : group)
      held_.emplace_back([this, decl] { pass(decl); });
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl *function) override {
    held_.emplace_back([this, function] { pass(function); });
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override {
    held_.emplace_back([this, variable] {
      if (isSound(*variable))
        generator_->HandleCXXStaticMemberVarInstantiation(variable);
    });
  }
  void HandleVTable(clang::CXXRecordDecl *record) override {
    held_.emplace_back([this, record] {
      if (isSound(*record))
        generator_->HandleVTable(record);
    });
  }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    // Generating code may read more of the precompiled header, which adds to the list.
    while (!held_.empty() && !context.getDiagnostics().hasErrorOccurred())
      for (const std::function<void()> &event : std::exchange(held_, {}))
        event();
    generator_->HandleTranslationUnit(context);
  }

private:
  bool isSound(const clang::Decl &decl) {
    return !state_.reach || state_.reach->faultOf(decl) == nullptr;
  }

  void pass(clang::Decl *decl) {
    if (state_.reach) {
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::RecordDecl>(decl))
        for (clang::Decl *inner : llvm::cast<clang::DeclContext>(decl)->noload_decls())
          if (!llvm::isa<clang::RecordDecl>(decl) || !llvm::isa<clang::FunctionDecl>(inner))
            pass(inner);
      const auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl);
      const bool isWanted =
          function != nullptr ? isForDevice(*function) || function->hasAttr<clang::CUDAGlobalAttr>()
                              : llvm::isa<clang::VarDecl>(decl);
      if (!isWanted || decl->isTemplated() || !isSound(*decl))
        return;
    }
    generator_->HandleTopLevelDecl(clang::DeclGroupRef(decl));
  }

  State &state_;
  std::unique_ptr<clang::ASTConsumer> generator_;
  std::vector<std::function<void()>> held_;
};

Recovery::Recovery(clang::CompilerInstance &compiler, bool enabled, Compilation &result)
    : compiler_(compiler), result_(result) {
  if (!enabled)
    return;
  state_ = std::make_unique<State>(compiler.getPreprocessor());
  logFaults(compiler, state_->log);
}

Recovery::~Recovery() = default;

std::unique_ptr<clang::ASTConsumer> Recovery::analyser() {
  return std::make_unique<Analyser>(*this);
}

std::unique_ptr<clang::ASTConsumer> Recovery::guard(std::unique_ptr<clang::ASTConsumer> generator) {
  if (!state_)
    return generator;
  return std::make_unique<Guard>(*state_, std::move(generator));
}

bool Recovery::hasFailed() const {
  return state_ ? !state_->log.fatal.empty() : compiler_.getDiagnostics().hasErrorOccurred();
}

void Recovery::analyse() {
  if (!state_)
    return;
  State &state = *state_;
  state.log.parsed = true;
  const std::vector<Fault> &faults = state.log.faults;
  if (hasFailed() || faults.empty())
    return;
  state.units = outline(*compiler_.getASTContext().getTranslationUnitDecl(), state.tokens);
  state.damage = std::make_unique<Damage>(faults, state.units, state.tokens);
  const Fault *inDeviceFunction = nullptr;
  const auto see = [&](const clang::Decl *decl) {
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(decl);
    if (inDeviceFunction == nullptr && function != nullptr && isForDevice(*function))
      inDeviceFunction = state.damage->of(*function).fault;
  };
  for (const Unit &unit : state.units)
    see(unit.decl);
  for (const Fault &fault : faults)
    std::ranges::for_each(fault.instances, see);
  state.reach = std::make_unique<Reach>(*state.damage, faults.front(), inDeviceFunction);
  state.hidden = findHiddenUses(faults, state.units, state.tokens, *state.damage);
  compiler_.getDiagnostics().Reset(true);
}

std::string Recovery::withAdvice(std::string diagnostics) const {
  diagnostics = trim(diagnostics);
  if (!result_.missingHeaders.empty())
    diagnostics += "\nhelp: " + join(result_.missingHeaders, ", ") +
                   " could not be found. If this code needs a header, name its folder with -I, or "
                   "in lockstep.toml with: flags = [\"-I\", \"FOLDER\"]";
  return diagnostics;
}

std::optional<std::string> Recovery::errorIn(const clang::FunctionDecl &function) {
  const Fault *fault = state_ && state_->reach ? state_->reach->faultOf(function) : nullptr;
  if (fault == nullptr)
    return std::nullopt;
  state_->reported.insert(fault);
  return withAdvice(fault->text);
}

bool Recovery::isBroken(const clang::FunctionDecl &function) const {
  return state_ && state_->damage && state_->damage->of(function).drops;
}

std::optional<Wreck> Recovery::wreck() const {
  if (!state_ || !state_->damage)
    return std::nullopt;
  return Wreck{state_->log.faults, state_->units, state_->tokens, *state_->damage};
}

std::optional<std::string> Recovery::hiddenUse(const clang::FunctionDecl &kernel) const {
  if (!state_)
    return std::nullopt;
  const auto use = state_->hidden.uses.find(patternOf(kernel).getCanonicalDecl());
  if (use == state_->hidden.uses.end())
    return std::nullopt;
  const clang::PresumedLoc place =
      compiler_.getSourceManager().getPresumedLoc(use->second.location);
  return place.getFilename() + (":" + std::to_string(place.getLine())) + " (" +
         use->second.fault->brief + ")";
}

void Recovery::finish() {
  if (!state_)
    return;
  if (hasFailed()) {
    result_.diagnostics = withAdvice(state_->log.fatal);
    return;
  }
  for (const auto &[location, fault] : state_->hidden.lostKernels) {
    const clang::PresumedLoc place = compiler_.getSourceManager().getPresumedLoc(location);
    result_.entries.push_back(
        {.line = place.getLine(),
         .file = place.getFilename(),
         .error = withAdvice("a kernel here could not be parsed\n" + fault->text)});
    result_.symbols.emplace_back();
    state_->reported.insert(fault);
  }
  const auto isTolerated = [&](const Fault &fault) { return !state_->reported.contains(&fault); };
  const std::vector<Fault> &faults = state_->log.faults;
  if (const auto first = std::ranges::find_if(faults, isTolerated); first != faults.end())
    result_.assumptions.push_back("errors in code that it does not reach do not matter, such as " +
                                  first->brief);
}

} // namespace lockstep::frontend
