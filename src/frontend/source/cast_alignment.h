#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace lockstep::frontend {

/// Where the address of a variable is cast, Clang keeps the variable's alignment, which hides a
/// misaligned access that other compilers make. This has each cast promise the alignment of its own
/// type. It must come before the generator.
[[nodiscard]] std::unique_ptr<clang::ASTConsumer> makeCastAligner();

} // namespace lockstep::frontend
