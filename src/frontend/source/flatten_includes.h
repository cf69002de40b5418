#pragma once

#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace lockstep::frontend {

/// If the main file includes headers of the user's, sets `flattened` at its end to its text with
/// theirs in place of the directives.
void flattenIncludes(clang::Preprocessor &preprocessor, std::string &flattened);

} // namespace lockstep::frontend
