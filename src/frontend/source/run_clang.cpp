#include "frontend/source/run_clang.h"

#include "frontend/source/option_source.h"
#include "frontend/source/preludes.h"
#include "support/error.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace lockstep::frontend {
namespace {

/// The pragma runs while the parser looks ahead, so a declaration first ends the user's last one.
constexpr const char *optionTrailer = "\n\ntypedef int __lockstep_end;\n#pragma lockstep_options\n";

/// Finds the kernels, and has the text of the user's options parsed at the end of the file.
class KernelCollector : public clang::ASTConsumer {
public:
  KernelCollector(clang::CompilerInstance &compiler, clang::CodeGenerator &generator,
                  const CompileOptions &options, Compilation &result)
      : compiler_(compiler), generator_(generator), options_(options), result_(result) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *decl : group)
      collect(decl);
    return true;
  }

  void HandleInterestingDecl(clang::DeclGroupRef /*fromPrecompiledHeader*/) override {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (compiler_.getDiagnostics().hasErrorOccurred())
      return;
    clang::PrintingPolicy policy = context.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    for (const clang::FunctionDecl *kernel : kernels()) {
      Program::Entry entry;
      llvm::raw_string_ostream name(entry.name);
      kernel->getNameForDiagnostic(name, policy, true);
      entry.line = context.getSourceManager().getPresumedLineNumber(kernel->getLocation());
      entry.uninstantiated = kernel->isTemplated();
      KernelSymbols symbols{.options = optionSymbols_.lookup(kernel)};
      for (const clang::ParmVarDecl *parameter : kernel->parameters())
        symbols.argumentNames.push_back(parameter->getNameAsString());
      if (!entry.uninstantiated) {
        // An inline kernel is emitted only if something refers to it.
        generator_.GetAddrOfGlobal(clang::GlobalDecl(kernel), false);
        symbols.kernel = generator_.GetMangledName(clang::GlobalDecl(kernel));
      }
      result_.entries.push_back(std::move(entry));
      result_.symbols.push_back(std::move(symbols));
    }
  }

  void enterOptions(clang::SourceLocation location) {
    if (compiler_.getDiagnostics().hasErrorOccurred())
      return;
    compiler_.getSema().PerformPendingInstantiations();
    OptionSource source(options_,
                        compiler_.getLangOpts().CUDA ? ir::Language::Cuda : ir::Language::OpenCL,
                        [this](const std::string &name) { return isGlobal(name); });
    for (const clang::FunctionDecl *kernel : kernels())
      if (!kernel->isTemplated())
        optionSymbols_[kernel] = source.addKernel(scopeOf(*kernel));
    result_.unusedOptions = source.unused();
    const clang::FileID file = compiler_.getSourceManager().createFileID(
        llvm::MemoryBuffer::getMemBufferCopy(source.text(), "<options>"));
    compiler_.getPreprocessor().EnterSourceFile(file, nullptr, location);
  }

private:
  void collect(clang::Decl *decl) {
    if (compiler_.getSourceManager().isInSystemHeader(
            compiler_.getSourceManager().getExpansionLoc(decl->getLocation())))
      return;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl)) {
      for (clang::Decl *inner : llvm::cast<clang::DeclContext>(decl)->decls())
        collect(inner);
      return;
    }
    const clang::FunctionDecl *function = decl->getAsFunction();
    if (function != nullptr && function->doesThisDeclarationHaveABody() &&
        (function->hasAttr<clang::CUDAGlobalAttr>() ||
         function->hasAttr<clang::DeviceKernelAttr>()) &&
        !function->isTemplateInstantiation() &&
        !function->getNameAsString().starts_with("__lockstep_"))
      definitions_.insert(function);
  }

  /// The definitions, with each template replaced by its instances if it has any.
  [[nodiscard]] std::vector<const clang::FunctionDecl *> kernels() const {
    std::vector<const clang::FunctionDecl *> all;
    for (const clang::FunctionDecl *definition : definitions_) {
      const std::size_t before = all.size();
      if (const clang::FunctionTemplateDecl *pattern = definition->getDescribedFunctionTemplate())
        for (const clang::FunctionDecl *instance : pattern->specializations())
          if (instance->isTemplateInstantiation() && instance->isDefined())
            all.push_back(instance->getDefinition());
      if (all.size() == before)
        all.push_back(definition);
    }
    return all;
  }

  [[nodiscard]] bool isGlobal(const std::string &name) const {
    clang::IdentifierInfo *identifier = compiler_.getPreprocessor().getIdentifierInfo(name);
    if (identifier->isKeyword(compiler_.getLangOpts()) || identifier->hasMacroDefinition())
      return true;
    clang::Sema &sema = compiler_.getSema();
    const clang::NamedDecl *decl =
        sema.LookupSingleName(sema.TUScope, identifier, {}, clang::Sema::LookupOrdinaryName);
    return decl != nullptr && !llvm::isa<clang::FunctionDecl>(decl->getUnderlyingDecl());
  }

  /// Not every type can be spelled, so this declares a name for it.
  std::string nameType(clang::QualType type) {
    clang::ASTContext &context = compiler_.getASTContext();
    std::string name = "__lockstep_type_" + std::to_string(namedTypes_++);
    compiler_.getSema().PushOnScopeChains(
        clang::TypedefDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                   &context.Idents.get(name),
                                   context.getTrivialTypeSourceInfo(type.getUnqualifiedType())),
        compiler_.getSema().TUScope);
    return name;
  }

  KernelScope scopeOf(const clang::FunctionDecl &kernel) {
    KernelScope scope;
    for (const clang::ParmVarDecl *parameter : kernel.parameters()) {
      const clang::QualType type = parameter->getType();
      std::string name = parameter->getNameAsString();
      // The elements of a pack share a name.
      if (name.empty() ||
          llvm::is_contained(
              llvm::map_range(scope.arguments, [](auto &other) { return other.name; }), name))
        name = "__lockstep_argument_" + std::to_string(scope.arguments.size());
      scope.arguments.push_back({name, nameType(type), type->isIntegerType(), type->isPointerType(),
                                 type->isVoidPointerType()});
    }
    if (const clang::TemplateArgumentList *values = kernel.getTemplateSpecializationArgs())
      for (const auto [parameter, value] :
           llvm::zip(*kernel.getPrimaryTemplate()->getTemplateParameters(), values->asArray()))
        if (value.getKind() == clang::TemplateArgument::Integral && !parameter->getName().empty())
          scope.constants[parameter->getNameAsString()] = "(" + nameType(value.getIntegralType()) +
                                                          ")" +
                                                          llvm::toString(value.getAsIntegral(), 10);
    return scope;
  }

  clang::CompilerInstance &compiler_;
  clang::CodeGenerator &generator_;
  const CompileOptions &options_;
  Compilation &result_;
  llvm::SetVector<const clang::FunctionDecl *> definitions_;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<std::string>> optionSymbols_;
  unsigned namedTypes_ = 0;
};

class OptionPragma : public clang::PragmaHandler {
public:
  explicit OptionPragma(KernelCollector &collector)
      : PragmaHandler("lockstep_options"), collector_(collector) {}

  void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token & /*first*/) override {
    preprocessor.DiscardUntilEndOfDirective();
    collector_.enterOptions(introducer.Loc);
  }

private:
  KernelCollector &collector_;
};

/// Clang makes a `__device__ const` object constant even if it has a `mutable` member.
void unfreezeMutableObjects(clang::CodeGenerator &generator) {
  for (llvm::GlobalVariable &variable : generator.GetModule()->globals()) {
    const auto *source =
        llvm::dyn_cast_or_null<clang::VarDecl>(generator.GetDeclForMangledName(variable.getName()));
    if (source == nullptr || !source->getType().isConstQualified())
      continue;
    const clang::CXXRecordDecl *record =
        source->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record != nullptr && record->hasDefinition() && record->hasMutableFields())
      variable.setConstant(false);
  }
}

/// Generates IR without the back end's pass pipeline.
class GenerateAction : public clang::ASTFrontendAction {
public:
  GenerateAction(const CompileOptions &options, llvm::LLVMContext &context, Compilation &result)
      : options_(options), context_(context), result_(result) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override {
    // Only above level 0 does a C99 `inline` function get a body. No pass runs either way.
    compiler.getCodeGenOpts().OptimizationLevel = 1;
    std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
        compiler.getDiagnostics(), file, compiler.getVirtualFileSystemPtr(),
        compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(),
        context_));
    generator_ = generator.get();
    auto collector = std::make_unique<KernelCollector>(compiler, *generator, options_, result_);
    compiler.getPreprocessor().AddPragmaHandler(
        std::make_unique<OptionPragma>(*collector).release());
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::move(collector));
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    if (generator_ != nullptr && !getCompilerInstance().getDiagnostics().hasErrorOccurred()) {
      unfreezeMutableObjects(*generator_);
      result_.module = std::unique_ptr<llvm::Module>(generator_->ReleaseModule());
    }
  }

private:
  const CompileOptions &options_;
  llvm::LLVMContext &context_;
  Compilation &result_;
  clang::CodeGenerator *generator_ = nullptr;
};

class Printer : public clang::TextDiagnosticPrinter {
public:
  Printer(llvm::raw_ostream &out, clang::CompilerInstance &compiler, Compilation &result)
      : TextDiagnosticPrinter(out, compiler.getDiagnosticOpts()), compiler_(compiler),
        result_(result) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    result_.headerFailed |= diagnostic.getID() >= clang::diag::DIAG_START_SERIALIZATION &&
                            diagnostic.getID() < clang::diag::DIAG_START_LEX;
    if (diagnostic.getID() != clang::diag::err_redefinition_different_typedef)
      return;
    llvm::SmallString<32> buffer;
    result_.redefinedTypes.emplace_back(compiler_.getPreprocessor().getSpelling(
        compiler_.getSourceManager().getSpellingLoc(diagnostic.getLocation()), buffer));
  }

private:
  clang::CompilerInstance &compiler_;
  Compilation &result_;
};

/// A compiler that sees the preludes and prints its diagnostics to a string.
std::unique_ptr<clang::CompilerInstance> makeCompiler(const std::vector<std::string> &arguments,
                                                      const std::string &input,
                                                      llvm::raw_string_ostream &diagnostics,
                                                      Compilation &result) {
  std::vector<const char *> argv;
  argv.reserve(arguments.size());
  for (const std::string &argument : arguments)
    argv.push_back(argument.c_str());

  auto compiler = std::make_unique<clang::CompilerInstance>();
  clang::DiagnosticOptions plain;
  clang::TextDiagnosticPrinter printer(diagnostics, plain);
  clang::DiagnosticsEngine engine(clang::DiagnosticIDs::create(), plain, &printer, false);
  if (!clang::CompilerInvocation::CreateFromArgs(compiler->getInvocation(), argv, engine))
    throw InputError(llvm::StringRef(diagnostics.str()).rtrim().str());
  auto &inputs = compiler->getFrontendOpts().Inputs;
  inputs = {clang::FrontendInputFile(input, inputs.front().getKind())};

  auto embedded = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const Prelude &prelude : preludes())
    embedded->addFile(preludePath(prelude.name), 0, llvm::MemoryBuffer::getMemBuffer(prelude.text));
  auto files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  files->pushOverlay(embedded);
  compiler->setVirtualFileSystem(files);
  compiler->createDiagnostics(std::make_unique<Printer>(diagnostics, *compiler, result).release());
  // nvcc accepts `__device__ __shared__` in a function. Clang recovers by dropping `__device__`.
  compiler->getDiagnostics().setSeverity(clang::diag::err_cuda_nonstatic_constdev,
                                         clang::diag::Severity::Ignored, {});
  compiler->setVerboseOutputStream(llvm::nulls());
  return compiler;
}

} // namespace

Compilation::Compilation() = default;
Compilation::Compilation(Compilation &&) noexcept = default;
Compilation &Compilation::operator=(Compilation &&) noexcept = default;
Compilation::~Compilation() = default;

Compilation runClang(const std::vector<std::string> &arguments, const std::string &path,
                     const std::string &text, const CompileOptions &options,
                     llvm::LLVMContext &context) {
  Compilation result;
  std::string messages;
  llvm::raw_string_ostream diagnostics(messages);
  const auto compiler = makeCompiler(arguments, path, diagnostics, result);
  // To GPUVerify, a variable of the host is one of the device too.
  if (options.gpuverify)
    compiler->getDiagnostics().setSeverity(clang::diag::err_ref_bad_target,
                                           clang::diag::Severity::Ignored, {});
  const bool hasOptions = !options.assumptions.empty() || !options.sizes.empty();
  compiler->getPreprocessorOpts().addRemappedFile(
      path, llvm::MemoryBuffer::getMemBufferCopy(hasOptions ? text + optionTrailer : text, path)
                .release());
  GenerateAction action(options, context, result);
  compiler->ExecuteAction(action);
  result.errors = compiler->getDiagnosticClient().getNumErrors();
  result.diagnostics = llvm::StringRef(messages).rtrim();
  return result;
}

bool precompileHeader(const std::vector<std::string> &arguments, const std::string &header,
                      const std::string &output) {
  std::string messages;
  llvm::raw_string_ostream diagnostics(messages);
  Compilation unused;
  const auto compiler = makeCompiler(arguments, header, diagnostics, unused);
  compiler->getFrontendOpts().OutputFile = output;
  clang::GeneratePCHAction action;
  return compiler->ExecuteAction(action);
}

} // namespace lockstep::frontend
