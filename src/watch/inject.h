#pragma once

#include "watch/observe.h"

namespace lockstep::watch {

/// What a program did when one call failed.
struct Trial {
  enum class Outcome : std::uint8_t {
    Failed,
    Retried,
    NotReached,
    // Each of these is a finding.
    ClaimedSuccess,
    Crashed,
    Hung,
  };

  CallId call;
  Outcome outcome = Outcome::NotReached;
  Ending ending;
};

/// The sites whose calls a program should be ready to see fail. It can do nothing about a release.
[[nodiscard]] std::vector<std::uint32_t> sitesToFail(const Sites &sites);

/// Runs the program again for each place among those sites, which must be resolved. `showProgress`
/// is given the trials so far and in all. Stops early if it is interrupted.
[[nodiscard]] std::vector<Trial>
injectErrors(const Watch &original, const Ending &originalEnding, Evidence &evidence,
             const std::function<void(std::size_t, std::size_t)> &showProgress);

} // namespace lockstep::watch
