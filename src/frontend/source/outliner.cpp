#include "frontend/source/outliner.h"

#include "frontend/source/plain_types.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/SaveAndRestore.h>

#include <set>
#include <utility>

namespace lockstep::frontend {
using namespace clang;
namespace {

using launch::Node;
using Kind = Node::Kind;
using Role = Node::Role;

Node describeStatement(const Stmt &statement) {
  switch (statement.getStmtClass()) {
  case Stmt::CompoundStmtClass: return {.kind = Kind::Block};
  case Stmt::DeclStmtClass: return {.kind = Kind::Declaration};
  case Stmt::IfStmtClass: return {.kind = Kind::If};
  case Stmt::ForStmtClass:
  case Stmt::CXXForRangeStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass: return {.kind = Kind::Loop};
  case Stmt::SwitchStmtClass: return {.kind = Kind::Switch};
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass: return {.kind = Kind::Case};
  case Stmt::LabelStmtClass:
    return {.kind = Kind::Label, .name = cast<LabelStmt>(statement).getName()};
  case Stmt::BreakStmtClass: return {.kind = Kind::Jump, .name = "break"};
  case Stmt::ContinueStmtClass: return {.kind = Kind::Jump, .name = "continue"};
  case Stmt::GotoStmtClass: return {.kind = Kind::Jump, .name = "goto"};
  case Stmt::ReturnStmtClass: return {.kind = Kind::Return};
  default: return {.kind = Kind::OtherStatement};
  }
}

std::string nameOf(const Expr &expression) {
  const Expr *bare = expression.IgnoreParenImpCasts();
  if (const auto *reference = dyn_cast<DeclRefExpr>(bare))
    return reference->getNameInfo().getAsString();
  if (const auto *overloads = dyn_cast<OverloadExpr>(bare))
    return overloads->getName().getAsString();
  return {};
}

Node describeExpression(const Expr &expression) {
  if (const auto *call = dyn_cast<CallExpr>(&expression); call && !isa<CXXOperatorCallExpr>(call))
    return {.kind = Kind::Call, .name = nameOf(*call->getCallee())};
  if (const auto *binary = dyn_cast<BinaryOperator>(&expression))
    return {.kind = binary->isAssignmentOp() ? Kind::Assignment : Kind::Operator,
            .name = binary->getOpcodeStr().str()};
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression))
    return {.kind = unary->isIncrementDecrementOp() ? Kind::Assignment : Kind::Operator,
            .name = UnaryOperator::getOpcodeStr(unary->getOpcode()).str()};
  if (isa<DeclRefExpr, OverloadExpr>(expression))
    return {.kind = Kind::Name, .name = nameOf(expression)};
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr>(expression))
    return {.kind = Kind::Constant};
  if (isa<ParenExpr>(expression))
    return {.kind = Kind::Parentheses};
  if (isa<ArraySubscriptExpr, MemberExpr, ExtVectorElementExpr, PseudoObjectExpr>(expression))
    return {.kind = Kind::Selection};
  if (isa<InitListExpr>(expression))
    return {.kind = Kind::List};
  return {.kind = isa<ExplicitCastExpr, CompoundLiteralExpr, AsTypeExpr>(expression)
                      ? Kind::Cast
                      : Kind::Operator};
}

Role roleOf(const Stmt *part, const Stmt *whole) {
  if (isa_and_present<CompoundStmt>(whole))
    return Role::Statement;
  if (const auto *choice = dyn_cast_or_null<IfStmt>(whole))
    return part == choice->getThen()   ? Role::Body
           : part == choice->getElse() ? Role::Else
                                       : Role::Other;
  if (const auto *loop = dyn_cast_or_null<ForStmt>(whole); loop && part == loop->getInit())
    return Role::Start;
  if (const auto *call = dyn_cast_or_null<CallExpr>(whole))
    return part == call->getCallee() ? Role::Callee : Role::Other;
  if (const auto *loop = dyn_cast_or_null<DoStmt>(whole))
    return part == loop->getBody() ? Role::Body : Role::Other;
  if (!isa_and_present<ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt, SwitchCase, LabelStmt,
                       AttributedStmt>(whole))
    return Role::Other;
  const Stmt *last = nullptr;
  for (const Stmt *child : whole->children())
    last = child;
  return part == last ? Role::Body : Role::Other;
}

/// Whether a semicolon follows the last token that Clang counts as the statement's.
bool lacksSemicolon(const Stmt *statement) {
  while (isa<IfStmt, ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt, SwitchCase, LabelStmt,
             AttributedStmt>(statement))
    for (const Stmt *child : statement->children())
      statement = child;
  return !isa<CompoundStmt, DeclStmt, NullStmt>(statement);
}

class Outliner : public ASTConsumer, DynamicRecursiveASTVisitor {
public:
  explicit Outliner(launch::Outline &outline) : nodes_(outline.nodes) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    declarations_.append_range(group);
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    context_ = &context;
    if (context.getDiagnostics().hasErrorOccurred())
      return;
    for (Decl *declaration : declarations_)
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          !sources().isInSystemHeader(declaration->getLocation()) &&
          (function == nullptr || !function->isTemplateInstantiation()))
        TraverseDecl(declaration);
    for (Node &node : nodes_)
      if (node.kind == Kind::Function && inMacros_.contains(node.name))
        node.involvesMacro = true;
  }

private:
  [[nodiscard]] const SourceManager &sources() const { return context_->getSourceManager(); }

  /// Absent unless the main file has that stretch as a whole.
  [[nodiscard]] std::optional<launch::Span> spanOf(SourceRange range, bool takesSemicolon) const {
    const CharSourceRange found = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range),
                                                           sources(), context_->getLangOpts());
    if (found.isInvalid() || !sources().isWrittenInMainFile(found.getBegin()))
      return std::nullopt;
    SourceLocation end = found.getEnd();
    if (Token next; takesSemicolon &&
                    !Lexer::getRawToken(end, next, sources(), context_->getLangOpts(), true) &&
                    next.is(tok::semi))
      end = next.getEndLoc();
    return launch::Span{sources().getFileOffset(found.getBegin()), sources().getFileOffset(end)};
  }

  /// Whether the main file spells the token there, if only as a macro's argument.
  [[nodiscard]] bool isWritten(SourceLocation place) const {
    return place.isValid() && sources().getFileLoc(place) == sources().getSpellingLoc(place) &&
           sources().isWrittenInMainFile(sources().getFileLoc(place));
  }

  void setList(Node &node, SourceLocation first, SourceLocation close) {
    node.involvesMacro = !isWritten(close) || first.isInvalid();
    if (node.involvesMacro)
      inMacros_.insert(node.name);
    else
      node.list = {sources().getFileOffset(sources().getFileLoc(first)),
                   sources().getFileOffset(sources().getFileLoc(close))};
  }

  /// Makes it the parent of what comes next, if it has a place in the text.
  void open(Node node, SourceRange range, bool takesSemicolon) {
    const std::optional<launch::Span> span = spanOf(range, takesSemicolon);
    if (!span)
      return;
    node.span = *span;
    node.involvesMacro |= node.kind != Kind::Function && node.kind != Kind::Call &&
                          (range.getBegin().isMacroID() || range.getEnd().isMacroID());
    node.parent = std::exchange(parent_, static_cast<std::uint32_t>(nodes_.size()));
    nodes_.push_back(std::move(node));
  }

  [[nodiscard]] Node describeVariable(const ValueDecl &variable) const {
    Node node = {.kind = isa<ParmVarDecl>(variable) ? Kind::Parameter
                         : isa<FieldDecl>(variable) ? Kind::Field
                                                    : Kind::Variable,
                 .name = variable.getNameAsString()};
    QualType type = variable.getType().getNonReferenceType();
    node.isArray = type->isPointerType() || type->isArrayType();
    if (node.isArray)
      type = type->isArrayType() ? context_->getAsArrayType(type)->getElementType()
                                 : type->getPointeeType();
    node.type = plainTypeOf(type, *context_);
    node.isReadOnly = type.isConstQualified() || type.getAddressSpace() == LangAS::opencl_constant;
    if (node.kind == Kind::Parameter && node.isArray && parent_ != Node::none &&
        nodes_[parent_].isKernel)
      node.layout = layoutOf(type, *context_);
    return node;
  }

  void openFunction(const FunctionDecl &function) {
    Node node = {.kind = Kind::Function,
                 .name = function.getNameAsString(),
                 .type = plainTypeOf(function.getReturnType(), *context_),
                 .isKernel =
                     function.hasAttr<DeviceKernelAttr>() || function.hasAttr<CUDAGlobalAttr>()};
    if (const FunctionTypeLoc list = function.getFunctionTypeLoc())
      setList(node, list.getLParenLoc().getLocWithOffset(1), list.getRParenLoc());
    else
      setList(node, {}, {});
    const Decl *whole = function.getDescribedFunctionTemplate();
    open(std::move(node), (whole != nullptr ? whole : &function)->getSourceRange(),
         !function.doesThisDeclarationHaveABody());
  }

  bool TraverseDecl(Decl *declaration) override {
    if (declaration == nullptr || declaration->isImplicit())
      return true;
    const llvm::SaveAndRestore outer(parent_);
    const llvm::SaveAndRestore<const Stmt *> whole(whole_, nullptr);
    if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
      openFunction(*function);
    } else if (isa<VarDecl, FieldDecl>(declaration)) {
      open(describeVariable(*cast<ValueDecl>(declaration)), declaration->getSourceRange(),
           parent_ == Node::none || isa<FieldDecl>(declaration));
    } else if (isa<TagDecl, TypedefNameDecl, ClassTemplateDecl>(declaration)) {
      open({.kind = Kind::Type, .name = cast<NamedDecl>(declaration)->getNameAsString()},
           declaration->getSourceRange(), true);
    }
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  /// Gives it without what Clang has wrapped it in.
  Expr *openExpression(Expr *expression, Role role) {
    const bool isPlace = expression->isGLValue();
    // The cast aligner adds these.
    if (const auto *plus = dyn_cast<UnaryOperator>(expression);
        plus && plus->getOperatorLoc() == plus->getSubExpr()->getBeginLoc() &&
        plus->getOpcode() == UO_Plus)
      expression = plus->getSubExpr();
    expression = expression->IgnoreImplicitAsWritten();
    if (role != Role::Other && role != Role::Callee && role != Role::Start)
      open({.kind = Kind::Evaluation, .role = std::exchange(role, Role::Other)},
           expression->getSourceRange(), true);
    Node node = describeExpression(*expression);
    node.role = role;
    node.type = plainTypeOf(expression->getType(), *context_);
    node.isPlace = isPlace && node.kind != Kind::Assignment;
    if (const auto *call = dyn_cast<CallExpr>(expression); node.kind == Kind::Call)
      setList(node, call->getNumArgs() == 0 ? call->getRParenLoc() : call->getArg(0)->getBeginLoc(),
              call->getRParenLoc());
    open(std::move(node), expression->getSourceRange(), false);
    return expression;
  }

  bool TraverseStmt(Stmt *statement) override {
    if (statement == nullptr)
      return true;
    const llvm::SaveAndRestore outer(parent_);
    const Role role = roleOf(statement, whole_);
    if (auto *expression = dyn_cast<Expr>(statement)) {
      statement = openExpression(expression, role);
    } else {
      Node node = describeStatement(*statement);
      node.role = role;
      open(std::move(node), statement->getSourceRange(), lacksSemicolon(statement));
    }
    const llvm::SaveAndRestore<const Stmt *> whole(whole_, statement);
    return DynamicRecursiveASTVisitor::TraverseStmt(statement);
  }

  std::vector<Node> &nodes_;
  std::vector<Decl *> declarations_;
  ASTContext *context_ = nullptr;
  std::uint32_t parent_ = Node::none;
  /// The statement whose parts are being visited.
  const Stmt *whole_ = nullptr;
  /// The functions with a call or a declaration whose list cannot be edited.
  std::set<std::string> inMacros_;
};

} // namespace

std::unique_ptr<ASTConsumer> makeOutliner(launch::Outline &outline) {
  return std::make_unique<Outliner>(outline);
}

} // namespace lockstep::frontend
