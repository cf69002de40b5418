#pragma once

#include <clang/Basic/SourceLocation.h>
#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/DenseMap.h>

#include <cstddef>
#include <vector>

namespace clang {
class IdentifierInfo;
class Preprocessor;
class SourceManager;
} // namespace clang

namespace lockstep::frontend {

/// The tokens that the parser was given. Clang's tree lacks what it dropped after an error, but
/// this does not.
class TokenLog {
public:
  struct Token {
    clang::SourceLocation location;
    clang::tok::TokenKind kind = clang::tok::unknown;
    /// Null for all but identifiers.
    const clang::IdentifierInfo *name = nullptr;
  };

  /// Must stay in place while the preprocessor runs.
  explicit TokenLog(clang::Preprocessor &preprocessor);
  TokenLog(const TokenLog &) = delete;
  TokenLog &operator=(const TokenLog &) = delete;
  ~TokenLog() = default;

  [[nodiscard]] const Token &operator[](std::size_t index) const { return tokens_[index]; }
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  /// The last token that does not begin after this place.
  [[nodiscard]] std::size_t indexOf(clang::SourceLocation location);

private:
  const clang::SourceManager &sources_;
  std::vector<Token> tokens_;
  llvm::DenseMap<clang::SourceLocation, std::size_t> indices_;
};

} // namespace lockstep::frontend
