#pragma once

#include "launch/outline.h"

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace lockstep::frontend {

/// Fills in the nodes of the main file once it is parsed.
[[nodiscard]] std::unique_ptr<clang::ASTConsumer> makeOutliner(launch::Outline &outline);

} // namespace lockstep::frontend
