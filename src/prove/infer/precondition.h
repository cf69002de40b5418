#pragma once

#include "prove/prover.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::prove {

/// What a kernel seems to take for granted of its launch, and what is true of it then.
struct Inference {
  /// In the kernel's language.
  std::vector<std::string> conditions;
  Outcome outcome;
  /// There is no proof, but there may be one under a condition that the search cannot find.
  bool isIncomplete = false;
};

/// Looks for simple conditions under which the kernel is proved. They must admit some input that
/// `isRealistic` accepts. Failing that, gives those that come nearest, if there are any.
[[nodiscard]] std::optional<Inference>
inferPrecondition(const ir::Kernel &kernel, const Request &request, const Confirm &confirm,
                  const std::function<bool(const Candidate &)> &isRealistic);

} // namespace lockstep::prove
