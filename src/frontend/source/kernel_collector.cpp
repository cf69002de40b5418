#include "frontend/source/kernel_collector.h"

#include "frontend/host/launches/given.h"
#include "frontend/host/reader.h"
#include "frontend/recovery/recovery.h"
#include "frontend/source/option_source.h"
#include "support/kernel_name.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace lockstep::frontend {
namespace {

Formal formalOf(const clang::ParmVarDecl &parameter) {
  using enum launch::Argument::Kind;
  const clang::QualType type = parameter.getType();
  const clang::ASTContext &context = parameter.getASTContext();
  const auto spelling = [&](clang::QualType part) {
    return context.removeAddrSpaceQualType(part).getUnqualifiedType().getAsString(
        context.getPrintingPolicy());
  };
  Formal formal = {parameter.getNameAsString(), spelling(type)};
  if (type->isImageType()) {
    // The access qualifier is no part of the name.
    formal.type.erase(0, formal.type.rfind(' ') + 1);
    formal.kind = Image;
  } else if (type->isSamplerT()) {
    formal.kind = Sampler;
  } else if (type->isPointerType() && !type->isFunctionPointerType()) {
    const clang::QualType target = type->getPointeeType();
    formal.type = spelling(target) + "*";
    formal.kind = target.getAddressSpace() == clang::LangAS::opencl_local ? Local : Buffer;
  }
  return formal;
}

/// Finds the kernels, and has the text of the user's options parsed at the end of the file.
class KernelCollector : public clang::ASTConsumer {
public:
  KernelCollector(clang::CompilerInstance &compiler, clang::CodeGenerator &generator,
                  Recovery &recovery, const CompileOptions &options, Compilation &result)
      : compiler_(compiler), generator_(generator), recovery_(recovery), options_(options),
        result_(result) {
    if (compiler.getLangOpts().CUDA && !options.gpuverify && options.purpose == ir::Purpose::Proof)
      host_ = std::make_shared<host::Reader>(compiler.getPreprocessor(), options);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *decl : group) {
      collect(decl);
      if (host_)
        host_->see(*decl);
    }
    return true;
  }

  /// nvcc lets a `cuda::barrier` be `__shared__`, and Clang would if its destructor were empty. All
  /// that it does is `mbarrier.inval`, which no check sees.
  void HandleInlineFunctionDefinition(clang::FunctionDecl *function) override {
    if (llvm::isa<clang::CXXDestructorDecl>(function) &&
        function->getNameAsString() == "~barrier" &&
        function->getQualifiedNameAsString().starts_with("cuda::"))
      function->setBody(clang::CompoundStmt::Create(
          function->getASTContext(), {}, {}, function->getLocation(), function->getLocation()));
  }

  void HandleInterestingDecl(clang::DeclGroupRef /*fromPrecompiledHeader*/) override {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    if (compiler_.getDiagnostics().hasErrorOccurred())
      return;

    if (host_) {
      host_->read(context, recovery_);
      result_.hostCode = host_;
    }
    for (const clang::FunctionDecl *kernel : kernels()) {
      Program::Entry entry{.name = nameOf(*kernel)};
      const clang::PresumedLoc place =
          context.getSourceManager().getPresumedLoc(kernel->getLocation());
      entry.file = place.getFilename();
      entry.line = place.getLine();
      entry.uninstantiated = kernel->isTemplated() && !recovery_.isBroken(*kernel);
      if (entry.uninstantiated)
        entry.hiddenUse = recovery_.hiddenUse(*kernel).value_or("");
      else
        entry.error = recovery_.errorIn(*kernel).value_or("");
      KernelSymbols symbols = optionSymbols_.lookup(kernel);
      for (const clang::ParmVarDecl *parameter : kernel->parameters())
        symbols.formals.push_back(formalOf(*parameter));
      if (!entry.uninstantiated && entry.error.empty()) {
        // An inline kernel is emitted only if something refers to it.
        generator_.GetAddrOfGlobal(clang::GlobalDecl(kernel), false);
        symbols.kernel = generator_.GetMangledName(clang::GlobalDecl(kernel));
      }
      if (!host_ || symbols.kernel.empty()) {
        add(entry, symbols);
        continue;
      }
      for (host::HostLaunch &launch : host_->launchesOf(*kernel)) {
        entry.launch = launch.label;
        entry.pointersOverlap = !host::overlapsOf(launch.launch).pointers.empty();
        symbols.launch = std::make_shared<host::HostLaunch>(std::move(launch));
        add(entry, symbols);
      }
    }
  }

  void enterOptions(clang::SourceLocation location) {
    if (recovery_.hasFailed())
      return;
    compiler_.getSema().PerformPendingInstantiations();
    OptionSource source(options_,
                        compiler_.getLangOpts().CUDA ? ir::Language::Cuda : ir::Language::OpenCL,
                        [this](const std::string &name) { return isGlobal(name); });
    for (const clang::FunctionDecl *kernel : kernels())
      if (!kernel->isTemplated() && !kernel->isInvalidDecl()) {
        const KernelScope scope = scopeOf(*kernel);
        const std::string file =
            compiler_.getSourceManager().getPresumedLoc(kernel->getLocation()).getFilename();
        const bool isSelected =
            options_.selected.empty() ||
            std::ranges::any_of(options_.selected, [&](const std::string &wanted) {
              return namesKernel(wanted, nameOf(*kernel));
            });
        optionSymbols_[kernel] = {.options = isSelected ? source.addKernel(scope)
                                                        : std::vector<std::string>{},
                                  .ownOptions = source.addOwnOptions(scope, nameOf(*kernel), file)};
      }
    result_.unusedOptions = source.unused();
    const clang::FileID file = compiler_.getSourceManager().createFileID(
        llvm::MemoryBuffer::getMemBufferCopy(source.text(), "<options>"));
    compiler_.getPreprocessor().EnterSourceFile(file, nullptr, location);
  }

private:
  void add(const Program::Entry &entry, const KernelSymbols &symbols) {
    result_.entries.push_back(entry);
    result_.symbols.push_back(symbols);
  }

  static std::string nameOf(const clang::FunctionDecl &kernel) {
    clang::PrintingPolicy policy = kernel.getASTContext().getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    std::string name;
    llvm::raw_string_ostream stream(name);
    kernel.getNameForDiagnostic(stream, policy, true);
    return name;
  }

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
        for (const clang::FunctionDecl *instance : pattern->specializations()) {
          if (instance->isTemplateInstantiation() && instance->isDefined())
            all.push_back(instance->getDefinition());
          else if (instance->isInvalidDecl() && instance->isTemplateInstantiation() &&
                   instance->getPointOfInstantiation().isValid())
            all.push_back(instance);
        }
      if (all.size() == before || (definition->isTemplated() && recovery_.hiddenUse(*definition)))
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
  Recovery &recovery_;
  const CompileOptions &options_;
  Compilation &result_;
  std::shared_ptr<host::Reader> host_;
  llvm::SetVector<const clang::FunctionDecl *> definitions_;
  llvm::DenseMap<const clang::FunctionDecl *, KernelSymbols> optionSymbols_;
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

} // namespace

std::unique_ptr<clang::ASTConsumer>
makeKernelCollector(clang::CompilerInstance &compiler, clang::CodeGenerator &generator,
                    Recovery &recovery, const CompileOptions &options, Compilation &result) {
  auto collector =
      std::make_unique<KernelCollector>(compiler, generator, recovery, options, result);
  compiler.getPreprocessor().AddPragmaHandler(std::make_unique<OptionPragma>(*collector).release());
  return collector;
}

} // namespace lockstep::frontend
