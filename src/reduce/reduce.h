#pragma once

#include "reduce/finding.h"
#include "reduce/shrink.h"

namespace lockstep::reduce {

struct Effort {
  device::Seconds limit{600};
  /// Asked between steps.
  std::function<bool()> isInterrupted = [] { return false; };
  /// Is told the lines of the kernel after each step.
  std::function<void(std::size_t)> showLines;
};

/// Runs again a launch that has failed, with more patience if it timed out. Absent unless it fails
/// in the same way.
[[nodiscard]] std::optional<Observation> confirm(const launch::TestFile &file, const Symptom &first,
                                                 Target &target);
/// For a user's launch. Floating point is made as exact as it can be, and the rest is allowed for.
[[nodiscard]] std::expected<Answer, Objection> answerToBlameBy(launch::TestFile isolated,
                                                               Rules &rules, Oracle &oracle);
/// Why a wrong value may be no more than rounding that the language allows. Absent if it cannot be.
[[nodiscard]] std::optional<std::string> doubtAbout(const Finding &finding, const Answer &answer,
                                                    Target &target);

/// Shrinks a saved finding that `start` shows, and saves the result. That is confirmed in a new
/// process, and where it cannot be, an earlier step takes its place.
void reduce(Finding &finding, Answer start, const Rules &rules, Oracle &oracle, Target &target,
            const Effort &effort);

} // namespace lockstep::reduce
