#pragma once

#include "reduce/oracle.h"

#include <functional>

namespace lockstep::reduce {

struct Shrinking {
  Rules rules;
  /// Whether a valid launch with its right answer still shows the fault.
  std::function<bool(const Answer &)> showsFault;
  std::function<bool()> mustStop;
  /// Is told of each step that is kept.
  std::function<void(const Answer &)> onStep;
};

struct Shrunk {
  Answer answer;
  /// No pass had anything left to try.
  bool isComplete = false;
};

/// Makes a launch that shows a fault as small as it can. Each step is valid under the rules.
[[nodiscard]] Shrunk shrink(Answer start, Oracle &oracle, const Shrinking &how);

/// Those that are not blank.
[[nodiscard]] std::size_t linesOf(std::string_view source);

} // namespace lockstep::reduce
