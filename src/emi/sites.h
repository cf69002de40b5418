#pragma once

#include "generate/generate.h"
#include "launch/outline.h"

namespace lockstep::emi {

/// A place in a function's text where a statement may be added.
struct Site {
  std::uint32_t offset = 0;
  const launch::Node *block = nullptr;
};

[[nodiscard]] std::vector<Site> sitesIn(const launch::Outline &outline,
                                        const launch::Node &function);
/// All but its dead array and its features.
[[nodiscard]] generate::Surroundings surroundingsOf(const launch::Outline &outline,
                                                    const Site &site, bool withVariables);

} // namespace lockstep::emi
