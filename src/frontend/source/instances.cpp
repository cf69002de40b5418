#include "frontend/source/instances.h"

#include "support/kernel_name.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

namespace lockstep::frontend {
namespace {

class InstancePragma : public clang::PragmaHandler {
public:
  InstancePragma(clang::CompilerInstance &compiler, const std::vector<std::string> &instances)
      : PragmaHandler("lockstep_instances"), compiler_(compiler), instances_(instances) {}

  void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token & /*first*/) override {
    preprocessor.DiscardUntilEndOfDirective();
    if (instances_.empty())
      return;
    const std::string text = "#line 1 \"instantiate\"\nvoid __lockstep_instances() {" +
                             usesIn(*compiler_.getASTContext().getTranslationUnitDecl()) + "\n}\n";
    preprocessor.EnterSourceFile(compiler_.getSourceManager().createFileID(
                                     llvm::MemoryBuffer::getMemBufferCopy(text, "<instances>")),
                                 nullptr, introducer.Loc);
  }

private:
  [[nodiscard]] std::string usesIn(const clang::DeclContext &scope) const {
    clang::PrintingPolicy policy = compiler_.getASTContext().getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    std::string uses;
    for (const clang::Decl *decl : scope.noload_decls()) {
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl))
        uses += usesIn(*llvm::cast<clang::DeclContext>(decl));
      const auto *generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(decl);
      if (generic == nullptr || !generic->isThisDeclarationADefinition() ||
          !generic->getTemplatedDecl()->hasAttr<clang::CUDAGlobalAttr>())
        continue;
      std::string name;
      llvm::raw_string_ostream stream(name);
      generic->printQualifiedName(stream, policy);
      for (const std::string &instance : instances_)
        if (namesKernel(withoutTemplateArguments(instance), name))
          uses += "\n(void)&::" + name + instance.substr(instance.find('<')) + ";";
    }
    return uses;
  }

  clang::CompilerInstance &compiler_;
  const std::vector<std::string> &instances_;
};

} // namespace

void addInstancePragma(clang::CompilerInstance &compiler,
                       const std::vector<std::string> &instances) {
  compiler.getPreprocessor().AddPragmaHandler(
      std::make_unique<InstancePragma>(compiler, instances).release());
}

} // namespace lockstep::frontend
