#include "frontend/source/cast_alignment.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

namespace lockstep::frontend {
using namespace clang;
namespace {

class CastAligner : public ASTConsumer, DynamicRecursiveASTVisitor {
public:
  void Initialize(ASTContext &context) override { context_ = &context; }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      if (!context_->getSourceManager().isInSystemHeader(declaration->getLocation()))
        TraverseDecl(declaration);
    return true;
  }

private:
  /// Code generation does not look through a unary plus.
  bool VisitExplicitCastExpr(ExplicitCastExpr *cast) override {
    Expr *address = cast->getSubExpr();
    if (cast->getCastKind() == CK_BitCast && cast->getType()->isPointerType() &&
        address->getType()->isPointerType() && !cast->isInstantiationDependent())
      cast->setSubExpr(UnaryOperator::Create(*context_, address, UO_Plus, address->getType(),
                                             VK_PRValue, OK_Ordinary, address->getBeginLoc(), false,
                                             {}));
    return true;
  }

  ASTContext *context_ = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer> makeCastAligner() { return std::make_unique<CastAligner>(); }

} // namespace lockstep::frontend
