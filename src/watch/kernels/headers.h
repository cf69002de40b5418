#pragma once

#include "launch/job.h"
#include "watch/directives.h"
#include "watch/launches.h"

namespace lockstep::watch {

/// Those of a source and of every file that it may include. Throws InputError if such a file has
/// changed since the build, unless it is in `ownFolder`.
[[nodiscard]] std::vector<Directive> directivesWithHeaders(const launch::Source &source,
                                                           const Build &build,
                                                           const std::filesystem::path &ownFolder);

} // namespace lockstep::watch
