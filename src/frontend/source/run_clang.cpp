#include "frontend/source/run_clang.h"

#include "frontend/recovery/recovery.h"
#include "frontend/recovery/wreck.h"
#include "frontend/source/cast_alignment.h"
#include "frontend/source/device_variables.h"
#include "frontend/source/dialects.h"
#include "frontend/source/flatten_includes.h"
#include "frontend/source/instances.h"
#include "frontend/source/kernel_collector.h"
#include "frontend/source/missing_headers.h"
#include "frontend/source/outliner.h"
#include "frontend/source/preludes.h"
#include "frontend/source/switches.h"
#include "frontend/source/watched_files.h"
#include "support/error.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace lockstep::frontend {
namespace {

constexpr const char *precompiledName = "prelude.pch";

/// The pragma runs while the parser looks ahead, so a declaration first ends the user's last one.
constexpr const char *optionTrailer =
    "\n\ntypedef int __lockstep_end;\n#pragma lockstep_instances\n"
    "typedef int __lockstep_last;\n#pragma lockstep_options\n";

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
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    // All of an OpenCL file is device code, and so is all of one that was written for GPUVerify.
    const bool hasHostCode = compiler.getLangOpts().CUDA && !options_.gpuverify;
    // A driver neither guesses at headers nor passes over errors.
    const bool isLenient = options_.purpose == ir::Purpose::Proof;
    if (isLenient)
      supplyMissingHeaders(compiler.getPreprocessor(), options_, hasHostCode, result_);
    if (isLenient && hasHostCode)
      noteSwitches(compiler.getPreprocessor(), result_);
    acceptDialects(compiler.getPreprocessor());
    addInstancePragma(compiler, options_.instances);
    recovery_ = std::make_unique<Recovery>(compiler, hasHostCode && isLenient, result_);
    if (options_.wantsOutline) {
      flattenIncludes(compiler.getPreprocessor(), result_.outline.flattened);
      consumers.push_back(makeOutliner(result_.outline));
    }
    if (options_.purpose == ir::Purpose::Run)
      consumers.push_back(makeCastAligner());
    consumers.push_back(recovery_->analyser());
    consumers.push_back(makeKernelCollector(compiler, *generator, *recovery_, options_, result_));
    consumers.push_back(recovery_->guard(std::move(generator)));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    if (recovery_)
      recovery_->finish();
    if (generator_ != nullptr && !getCompilerInstance().getDiagnostics().hasErrorOccurred()) {
      unfreezeMutableObjects(*generator_);
      // An error in host code may hide a use.
      if (result_.hostCode && !recovery_->wreck())
        markDeviceVariables(*generator_, getCompilerInstance().getASTContext(), *result_.hostCode);
      result_.module = std::unique_ptr<llvm::Module>(generator_->ReleaseModule());
    }
    result_.hostCode.reset();
  }

private:
  const CompileOptions &options_;
  llvm::LLVMContext &context_;
  Compilation &result_;
  clang::CodeGenerator *generator_ = nullptr;
  std::unique_ptr<Recovery> recovery_;
};

/// Keeps its result in memory, since LLVM ends the process if it cannot write a file.
class PrecompileAction : public clang::GeneratePCHAction {
public:
  std::shared_ptr<clang::PCHBuffer> result = std::make_shared<clang::PCHBuffer>();

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<clang::PCHGenerator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), preludePath(precompiledName), "",
        result, compiler.getCodeGenOpts(), compiler.getFrontendOpts().ModuleFileExtensions);
  }
};

class Printer : public clang::TextDiagnosticPrinter {
public:
  Printer(llvm::raw_ostream &out, clang::CompilerInstance &compiler, Compilation &result)
      : TextDiagnosticPrinter(out, compiler.getDiagnosticOpts()), compiler_(compiler),
        result_(result) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    namespace diag = clang::diag;
    result_.launchesFromDevice |=
        diagnostic.getID() == diag::err_cuda_device_kernel_launch_require_rdc;
    const auto subject = [&] {
      llvm::SmallString<32> buffer;
      return compiler_.getPreprocessor()
          .getSpelling(compiler_.getSourceManager().getSpellingLoc(diagnostic.getLocation()),
                       buffer)
          .str();
    };
    if (diagnostic.getID() == diag::err_redefinition_different_typedef)
      result_.redefinedTypes.push_back(subject());
    else if (llvm::is_contained<unsigned>(
                 {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
                  diag::err_unknown_typename, diag::err_unknown_typename_suggest},
                 diagnostic.getID()))
      result_.undeclaredNames.insert(subject());
  }

private:
  clang::CompilerInstance &compiler_;
  Compilation &result_;
};

/// A compiler that sees the preludes and prints its diagnostics to a string.
std::unique_ptr<clang::CompilerInstance> makeCompiler(const std::vector<std::string> &arguments,
                                                      std::string_view precompiled,
                                                      const std::string &input,
                                                      llvm::raw_string_ostream &diagnostics,
                                                      Inputs &inputs, Compilation &result) {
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
  auto &sources = compiler->getFrontendOpts().Inputs;
  sources = {clang::FrontendInputFile(input, sources.front().getKind())};

  auto embedded = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const Prelude &prelude : preludes())
    embedded->addFile(preludePath(prelude.name), 0, llvm::MemoryBuffer::getMemBuffer(prelude.text));
  if (!precompiled.empty()) {
    clang::PreprocessorOptions &preprocessor = compiler->getPreprocessorOpts();
    preprocessor.ImplicitPCHInclude = preludePath(precompiledName);
    preprocessor.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::All;
    embedded->addFile(preprocessor.ImplicitPCHInclude, 0,
                      llvm::MemoryBuffer::getMemBuffer(precompiled, precompiledName, false));
  }
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(watchedFiles(inputs));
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

Compilation runClang(const std::vector<std::string> &arguments, std::string_view precompiled,
                     const std::string &path, const std::string &text,
                     const CompileOptions &options, llvm::LLVMContext &context) {
  Compilation result;
  std::string messages;
  llvm::raw_string_ostream diagnostics(messages);
  const auto compiler =
      makeCompiler(arguments, precompiled, path, diagnostics, *options.inputs, result);
  // To GPUVerify, a variable of the host is one of the device too.
  if (options.gpuverify)
    compiler->getDiagnostics().setSeverity(clang::diag::err_ref_bad_target,
                                           clang::diag::Severity::Ignored, {});
  const bool hasOptions = !options.assumptions.empty() || !options.sizes.empty() ||
                          !options.kernelOptions.empty() || !options.instances.empty();
  compiler->getPreprocessorOpts().addRemappedFile(
      path, llvm::MemoryBuffer::getMemBufferCopy(hasOptions ? text + optionTrailer : text, path)
                .release());
  GenerateAction action(options, context, result);
  compiler->ExecuteAction(action);
  result.errors = compiler->getDiagnosticClient().getNumErrors();
  if (result.diagnostics.empty())
    result.diagnostics = llvm::StringRef(messages).rtrim();
  return result;
}

std::string precompileHeader(const std::vector<std::string> &arguments, const std::string &header) {
  std::string messages;
  llvm::raw_string_ostream diagnostics(messages);
  Compilation unused;
  Inputs inputs;
  const auto compiler = makeCompiler(arguments, {}, header, diagnostics, inputs, unused);
  PrecompileAction action;
  if (!compiler->ExecuteAction(action) || !action.result->IsComplete)
    return {};
  return {action.result->Data.begin(), action.result->Data.end()};
}

} // namespace lockstep::frontend
