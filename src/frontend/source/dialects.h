#pragma once

#include <functional>

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace lockstep::frontend {

/// Respells, on their way to the parser, tokens that a vendor's compiler accepts and Clang does
/// not.
/// A preprocessor has one watcher, so this passes the tokens on to any other.
void acceptDialects(clang::Preprocessor &preprocessor,
                    std::function<void(const clang::Token &)> watcher = {});

} // namespace lockstep::frontend
