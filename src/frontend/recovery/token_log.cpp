#include "frontend/recovery/token_log.h"

#include "frontend/source/dialects.h"

#include <clang/Lex/Preprocessor.h>

#include <algorithm>

namespace lockstep::frontend {

TokenLog::TokenLog(clang::Preprocessor &preprocessor) : sources_(preprocessor.getSourceManager()) {
  acceptDialects(preprocessor, [this](const clang::Token &token) {
    if (!token.isAnnotation() && token.getLocation().isValid())
      tokens_.push_back({token.getLocation(), token.getKind(),
                         token.is(clang::tok::identifier) ? token.getIdentifierInfo() : nullptr});
  });
}

std::size_t TokenLog::indexOf(clang::SourceLocation location) {
  if (indices_.empty()) {
    indices_.reserve(tokens_.size());
    for (std::size_t index = 0; index < tokens_.size(); ++index)
      indices_.try_emplace(tokens_[index].location, index);
  }
  if (const auto known = indices_.find(location); known != indices_.end())
    return known->second;
  const auto after = std::ranges::partition_point(tokens_, [&](const Token &token) {
    return !sources_.isBeforeInTranslationUnit(location, token.location);
  });
  return std::max<std::size_t>(after - tokens_.begin(), 1) - 1;
}

} // namespace lockstep::frontend
