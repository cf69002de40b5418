#pragma once

#include "reduce/oracle.h"

#include <functional>

/// Each pass proposes ways to make a launch smaller. None need keep its meaning, or even keep it
/// valid, since the simulator judges each proposal anew.
namespace lockstep::reduce {

struct Change {
  std::vector<launch::Edit> edits;
  /// Changes of one level are tried together, and the lower levels first.
  unsigned level = 0;
  /// What it does to all but the source.
  std::function<void(launch::TestFile &)> adjust;
};

using Changes = std::vector<Change>;

// statements.cpp
[[nodiscard]] Changes deleteStatements(const Answer &present);
[[nodiscard]] Changes unwrapStatements(const Answer &present);
[[nodiscard]] Changes dropBraces(const Answer &present);

// declarations.cpp
[[nodiscard]] Changes deleteUnused(const Answer &present);
[[nodiscard]] Changes deleteParameters(const Answer &present);
[[nodiscard]] Changes inlineVariables(const Answer &present);

// expressions.cpp
[[nodiscard]] Changes useConstants(const Answer &present);
[[nodiscard]] Changes useOperands(const Answer &present);
[[nodiscard]] Changes dropParentheses(const Answer &present);

// text.cpp
[[nodiscard]] Changes deleteComments(const Answer &present);
[[nodiscard]] Changes deleteDirectives(const Answer &present);
/// With no blank lines.
[[nodiscard]] std::string reindented(std::string_view source);

// launch.cpp
[[nodiscard]] Changes shrinkLaunch(const Answer &present);
[[nodiscard]] Changes simplifyData(const Answer &present);

} // namespace lockstep::reduce
