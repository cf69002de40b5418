#include "frontend/source/dialects.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

namespace lockstep::frontend {
namespace {

using clang::Token;
namespace tok = clang::tok;

/// Doubles the percent sign of a register such as `%laneid`.
std::string withEscapedRegisters(llvm::StringRef literal) {
  std::string text;
  while (!literal.empty()) {
    const bool isRegister = literal.size() > 2 && literal[0] == '%' && llvm::isAlpha(literal[1]) &&
                            llvm::isAlpha(literal[2]);
    const std::size_t length = literal.starts_with("%%") ? 2 : 1;
    text += isRegister ? "%%" : literal.take_front(length);
    literal = literal.drop_front(length);
  }
  return text;
}

class Respeller {
public:
  explicit Respeller(clang::Preprocessor &preprocessor) : preprocessor_(&preprocessor) {}

  void operator()(const Token &seen) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): this is the parser's own token.
    auto &token = const_cast<Token &>(seen);
    if (preprocessor_->getLangOpts().CUDA)
      inAssembly(token);
    else if (last_ == tok::period && token.is(tok::identifier))
      nameLane(token);
    last_ = token.getKind();
  }

private:
  void inAssembly(Token &token) {
    if (token.is(tok::kw_asm))
      depth_ = 0;
    if (!depth_)
      return;
    if (token.is(tok::l_paren))
      ++*depth_;
    else if (token.is(tok::semi) || (token.is(tok::r_paren) && --*depth_ == 0))
      depth_.reset();
    if (depth_ != 1 || token.isNot(tok::string_literal))
      return;
    if (last_ == tok::r_paren) {
      // nvcc needs no comma between two operands.
      follow({token});
      token = made(tok::comma, token);
    } else if (const std::string text = preprocessor_->getSpelling(token);
               withEscapedRegisters(text) != text) {
      preprocessor_->CreateString(withEscapedRegisters(text), token, token.getLocation(),
                                  token.getLocation());
    }
  }

  /// Qualcomm's vectors of 32 lanes go on from `sf` to `sv`.
  void nameLane(Token &token) {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (name.size() != 2 || name[0] != 's' || name[1] < 'g' || name[1] > 'v' ||
        !preprocessor_->isMacroDefined("cl_qcom_extra_vector_types"))
      return;
    Token lane = token;
    lane.setIdentifierInfo(
        preprocessor_->getIdentifierInfo(std::string{'s', llvm::hexdigit(name[1] - 'g', true)}));
    follow({made(tok::period, token), lane});
    token.setIdentifierInfo(preprocessor_->getIdentifierInfo("hi"));
  }

  static Token made(tok::TokenKind kind, const Token &at) {
    Token token;
    token.startToken();
    token.setKind(kind);
    token.setLocation(at.getLocation());
    return token;
  }

  void follow(llvm::ArrayRef<Token> tokens) {
    preprocessor_->EnterTokenStream(tokens.copy(preprocessor_->getPreprocessorAllocator()), true,
                                    false);
  }

  clang::Preprocessor *preprocessor_;
  tok::TokenKind last_ = tok::unknown;
  /// Of parentheses, within an `asm` statement.
  std::optional<int> depth_;
};

} // namespace

void acceptDialects(clang::Preprocessor &preprocessor, std::function<void(const Token &)> watcher) {
  preprocessor.setTokenWatcher([respell = Respeller(preprocessor),
                                watcher = std::move(watcher)](const Token &token) mutable {
    respell(token);
    if (watcher)
      watcher(token);
  });
}

} // namespace lockstep::frontend
