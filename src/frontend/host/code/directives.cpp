#include "frontend/host/code/directives.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Stmt.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

namespace lockstep::frontend::host {
namespace {

/// A jump to a label passes what stands before it.
const clang::Stmt *withoutLabels(const clang::Stmt *statement) {
  while (llvm::isa<clang::LabelStmt, clang::SwitchCase>(statement))
    statement = llvm::isa<clang::LabelStmt>(statement)
                    ? llvm::cast<clang::LabelStmt>(statement)->getSubStmt()
                    : llvm::cast<clang::SwitchCase>(statement)->getSubStmt();
  return statement;
}

/// For a place within the code.
const clang::Stmt *statementAt(const clang::SourceManager &sources, const clang::Stmt &code,
                               clang::SourceLocation place) {
  for (const clang::Stmt *part : code.children()) {
    if (part == nullptr || part->getSourceRange().isInvalid())
      continue;
    if (sources.isBeforeInTranslationUnit(place, part->getBeginLoc()))
      return withoutLabels(part);
    if (sources.isBeforeInTranslationUnit(place, part->getEndLoc()))
      return statementAt(sources, *part, place);
  }
  return &code;
}

} // namespace

class Directives::Listener : public clang::PPCallbacks {
public:
  Listener(Directives &owner, clang::Preprocessor &preprocessor)
      : owner_(owner), preprocessor_(preprocessor) {}

  void PragmaDirective(clang::SourceLocation place, clang::PragmaIntroducerKind kind) override {
    // Each other kind has a lexer, which stands before the pragma's first word.
    if (kind == clang::PIK___pragma)
      return;
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): there is no other kind.
    const auto &lexer = static_cast<const clang::Lexer &>(*preprocessor_.getCurrentLexer());
    const llvm::StringRef text = lexer.getBuffer();
    const llvm::StringRef word = text.drop_front(lexer.getBufferLocation() - text.begin())
                                     .ltrim(" \t\r\n\\")
                                     .take_while(llvm::isAlpha);
    if (word == "omp" || word == "acc")
      owner_.places_.push_back(place);
  }

private:
  Directives &owner_;
  clang::Preprocessor &preprocessor_;
};

Directives::Directives(clang::Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Listener>(*this, preprocessor));
}

std::vector<const clang::Stmt *>
Directives::statementsIn(const clang::FunctionDecl &definition) const {
  const clang::SourceManager &sources = definition.getASTContext().getSourceManager();
  const clang::Stmt *body = definition.getBody();
  if (places_.empty() || body == nullptr || definition.isFromASTFile() ||
      body->getSourceRange().isInvalid())
    return {};
  std::vector<const clang::Stmt *> statements;
  for (const clang::SourceLocation place : places_)
    if (sources.isPointWithin(place, body->getBeginLoc(), body->getEndLoc()))
      statements.push_back(statementAt(sources, *body, place));
  return statements;
}

} // namespace lockstep::frontend::host
