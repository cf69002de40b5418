#include "frontend/recovery/fault_log.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Sema.h>

namespace lockstep::frontend {
namespace {

constexpr unsigned mostErrors = 10'000;

std::string placeOf(const clang::SourceManager &sources, clang::SourceLocation location) {
  const clang::PresumedLoc place = sources.getPresumedLoc(location);
  return place.isValid() ? place.getFilename() + (":" + std::to_string(place.getLine())) : "";
}

bool isOfSyntax(unsigned id) {
  namespace diag = clang::diag;
  return (id >= diag::DIAG_START_PARSE && id < diag::DIAG_START_AST) || id == diag::err_expected ||
         id == diag::err_expected_after || id == diag::err_expected_either;
}

class Recorder : public clang::DiagnosticConsumer {
public:
  Recorder(clang::CompilerInstance &compiler, FaultLog &log)
      : compiler_(compiler), log_(log), printer_(stream_, compiler.getDiagnosticOpts()) {
    printer_.BeginSourceFile(compiler.getLangOpts(), &compiler.getPreprocessor());
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level >= clang::DiagnosticsEngine::Error) {
      inFatal_ = level == clang::DiagnosticsEngine::Fatal || isFatal(diagnostic);
      if (!inFatal_)
        log_.faults.push_back(faultOf(diagnostic));
    }
    printer_.HandleDiagnostic(level, diagnostic);
    if (inFatal_)
      log_.fatal += text_;
    else if (!log_.faults.empty())
      log_.faults.back().text += text_;
    text_.clear();
  }

private:
  [[nodiscard]] bool isFatal(const clang::Diagnostic &diagnostic) const {
    const unsigned id = diagnostic.getID();
    const bool isOfPreprocessor =
        id >= clang::diag::DIAG_START_LEX && id < clang::diag::DIAG_START_PARSE;
    if (log_.parsed || isOfPreprocessor || diagnostic.getLocation().isInvalid())
      return true;
    // Text that is in no file comes from the user's options.
    const clang::SourceManager &sources = compiler_.getSourceManager();
    return !sources.getFileEntryRefForID(
        sources.getFileID(sources.getExpansionLoc(diagnostic.getLocation())));
  }

  [[nodiscard]] Fault faultOf(const clang::Diagnostic &diagnostic) const {
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    Fault fault{.brief = placeOf(compiler_.getSourceManager(), diagnostic.getLocation()) + ": " +
                         message.c_str(),
                .location = diagnostic.getLocation(),
                .isSyntax = isOfSyntax(diagnostic.getID())};
    if (!compiler_.hasSema() || compiler_.getSema().CodeSynthesisContexts.empty())
      return fault;
    const auto &stack = compiler_.getSema().CodeSynthesisContexts;
    for (const clang::Sema::CodeSynthesisContext &context : stack)
      if (context.Entity != nullptr)
        fault.instances.push_back(context.Entity);
    // A function's body is instantiated apart from the code that asked for it.
    const bool isBody =
        stack.front().Kind == clang::Sema::CodeSynthesisContext::TemplateInstantiation &&
        llvm::isa<clang::FunctionDecl>(stack.front().Entity);
    if (isBody)
      fault.location = {};
    else if (stack.front().PointOfInstantiation.isValid())
      fault.location = stack.front().PointOfInstantiation;
    return fault;
  }

  clang::CompilerInstance &compiler_;
  FaultLog &log_;
  std::string text_;
  llvm::raw_string_ostream stream_{text_};
  clang::TextDiagnosticPrinter printer_;
  bool inFatal_ = false;
};

class StandIns : public clang::ExternalSemaSource {
public:
  StandIns(clang::CompilerInstance &compiler, FaultLog &log) : compiler_(compiler), log_(log) {}

  clang::TypoCorrection CorrectTypo(const clang::DeclarationNameInfo &typo, int lookup,
                                    clang::Scope * /*scope*/, clang::CXXScopeSpec *qualifier,
                                    clang::CorrectionCandidateCallback &wanted,
                                    clang::DeclContext *owner, bool /*entering*/,
                                    const clang::ObjCObjectPointerType * /*object*/) override {
    // This is how the parser asks once it is sure that the name must be a type.
    const bool isType = lookup == clang::Sema::LookupOrdinaryName && wanted.WantTypeSpecifiers &&
                        !wanted.WantExpressionKeywords && !wanted.WantCXXNamedCasts &&
                        !wanted.WantRemainingKeywords;
    clang::IdentifierInfo *name = typo.getName().getAsIdentifierInfo();
    if (!isType || name == nullptr || owner != nullptr ||
        (qualifier != nullptr && qualifier->isNotEmpty()))
      return {};
    clang::Sema &sema = compiler_.getSema();
    clang::ASTContext &context = compiler_.getASTContext();
    clang::TranslationUnitDecl *file = context.getTranslationUnitDecl();
    const auto *anything = file->lookup(&context.Idents.get("__lockstep_missing_type"))
                               .find_first<clang::CXXRecordDecl>();
    if (anything == nullptr || !file->lookup(name).empty())
      return {};
    auto *standIn = clang::TypedefDecl::Create(
        context, file, {}, {}, name,
        context.getTrivialTypeSourceInfo(context.getCanonicalTagType(anything)));
    standIn->setImplicit();
    sema.PushOnScopeChains(standIn, sema.TUScope, false);
    file->addDecl(standIn);
    const std::string place = placeOf(compiler_.getSourceManager(), typo.getLoc());
    const std::string message = "unknown type name '" + name->getName().str() + "'";
    log_.faults.push_back(
        {.text = place + ": error: " + message + "\n",
         .brief = place + ": " + message,
         .standIn = standIn,
         .inSystemHeader = compiler_.getSourceManager().isInSystemHeader(typo.getLoc())});
    return {standIn};
  }

private:
  clang::CompilerInstance &compiler_;
  FaultLog &log_;
};

} // namespace

void logFaults(clang::CompilerInstance &compiler, FaultLog &log) {
  clang::DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
  diagnostics.setErrorLimit(mostErrors);
  diagnostics.setClient(std::make_unique<clang::ChainedDiagnosticConsumer>(
                            diagnostics.takeClient(), std::make_unique<Recorder>(compiler, log))
                            .release());
  // Guesses at what was meant are slow, and would put code in the tree that nobody wrote.
  compiler.getLangOpts().SpellChecking = false;
  diagnostics.setSeverity(clang::diag::err_unknown_typename_suggest, clang::diag::Severity::Ignored,
                          {});
  compiler.setExternalSemaSource(llvm::makeIntrusiveRefCnt<StandIns>(compiler, log));
}

} // namespace lockstep::frontend
