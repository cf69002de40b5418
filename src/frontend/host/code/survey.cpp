#include "frontend/host/code/survey.h"

#include "frontend/host/code/interpreter.h"

#include <format>

namespace lockstep::frontend::host {
namespace {

class Surveyor {
public:
  Surveyor(const clang::ASTContext &context, Catalogue &catalogue, const Strays &strays,
           Layout &layout, Pool &pool)
      : context_(context), catalogue_(catalogue), strays_(strays), layout_(layout), pool_(pool) {}

  std::map<const Function *, KernelUses> run() && {
    std::vector<const Function *> launchers;
    for (const Function &function : catalogue_.functions())
      if (function.leadsToLaunch || function.isKernel)
        launchers.push_back(&function);
    for (const Function *function : launchers) {
      if (function->isEntry)
        enter(*function);
      const bool isNamed = function->decl->getIdentifier() != nullptr;
      if ((isNamed || !function->isInSystemHeader) && strays_.mayCall(*function->decl))
        distrust(*function,
                 std::format("'{}' {} in code that does not compile or depends on __CUDA_ARCH__",
                             function->decl->getNameAsString(),
                             isNamed ? "is named" : "may be called"));
    }
    for (const clang::FunctionDecl *function : catalogue_.globals().functions)
      release(catalogue_[*function], "a global variable may hold its address");
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t i = 0; i < entries_.size(); ++i)
      runEntry(*entries_[i]);
    if (launchesUnknown_)
      for (const auto &[kernel, why] : inLibrary_)
        release(*kernel, why);
    for (const Function *function : launchers)
      runIfNeverReached(*function);
    return std::move(uses_);
  }

private:
  void enter(const Function &function) {
    if (entered_.insert(&function).second)
      entries_.push_back(&function);
  }

  /// It may be called or launched with anything.
  void release(const Function &function, const std::string &why) {
    if (function.isKernel)
      uses_[&function].openBecause =
          uses_[&function].openBecause.empty() ? why : uses_[&function].openBecause;
    else if (function.leadsToLaunch)
      enter(function);
  }

  /// As `release`, where the host's compiler may also have made other instances of a template.
  void distrust(const Function &function, const std::string &why) {
    release(function, why);
    if (function.leadsToLaunch && function.decl->isTemplateInstantiation() &&
        distrusted_.insert(&function).second)
      for (const clang::FunctionDecl *mentioned : function.mentions.functions)
        distrust(catalogue_[*mentioned], why);
  }

  std::optional<Trace> traceOf(const Function &entry) {
    return Interpreter(context_, catalogue_, strays_, layout_, pool_).run(entry);
  }

  void runEntry(const Function &entry) {
    std::optional<Trace> trace = traceOf(entry);
    if (!trace) {
      const std::string why =
          std::format("the code of '{}' cannot be followed", entry.decl->getNameAsString());
      const bool mayDiffer = catalogue_.mayDiffer(*entry.decl);
      for (const clang::FunctionDecl *mentioned : entry.mentions.functions)
        if (mayDiffer)
          distrust(catalogue_[*mentioned], why);
        else
          release(catalogue_[*mentioned], why);
      launchesUnknown_ |= entry.mentions.launchesThroughPointer;
      return;
    }
    launchesUnknown_ |= trace->launchesUnknown;
    for (const Function *kernel : trace->repeated)
      if (llvm::is_contained(llvm::make_first_range(trace->visits), kernel))
        uses_[kernel].isRepeated = true;
    for (auto &[kernel, visit] : trace->visits)
      uses_[kernel].visits.push_back(std::move(visit));
    for (const auto &[function, how, place] : trace->escaped) {
      const std::string why =
          std::format("its address is passed on at {}:{}", place.file, place.line);
      if (how == Escape::Library && function->isKernel)
        inLibrary_.emplace_back(function, why);
      else
        release(*function, why);
    }
  }

  /// Any launch would do for a kernel that never runs, but the one at its site is the most telling.
  void runIfNeverReached(const Function &function) {
    std::set<const Function *> unreached;
    for (const clang::FunctionDecl *mentioned : function.mentions.functions)
      if (const Function &kernel = catalogue_[*mentioned];
          kernel.isKernel && !uses_.contains(&kernel))
        unreached.insert(&kernel);
    if (unreached.empty() || entered_.contains(&function))
      return;
    for (auto &[kernel, visit] : traceOf(function).value_or(Trace()).visits)
      if (unreached.contains(kernel))
        uses_[kernel].visits.push_back(std::move(visit));
  }

  const clang::ASTContext &context_;
  Catalogue &catalogue_;
  const Strays &strays_;
  Layout &layout_;
  Pool &pool_;
  std::map<const Function *, KernelUses> uses_;
  std::vector<const Function *> entries_;
  std::set<const Function *> entered_;
  std::set<const Function *> distrusted_;
  /// Kernels that were put in a container, from which only an unknown pointer can lead to a launch.
  std::vector<std::pair<const Function *, std::string>> inLibrary_;
  bool launchesUnknown_ = false;
};

} // namespace

std::map<const Function *, KernelUses> survey(const clang::ASTContext &context,
                                              Catalogue &catalogue, const Strays &strays,
                                              Layout &layout, Pool &pool) {
  return Surveyor(context, catalogue, strays, layout, pool).run();
}

} // namespace lockstep::frontend::host
