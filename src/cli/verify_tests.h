#pragma once

#include "protocol/messages.h"

#include <optional>
#include <string>
#include <vector>

namespace lockstep::cli {

/// What the tests of a launch file ask `verify` to check: the launch of each, in which what
/// `request` fixes wins, and any launch of the kernels beside them that have no test. Absent for a
/// plain source. Throws InputError for a bad file, and adds a test that is no launch of whole
/// groups to `errors`.
[[nodiscard]] std::optional<std::vector<protocol::SourceFile>>
launchesOfTests(const protocol::SourceFile &file, const protocol::Request &request,
                std::vector<std::string> &errors);

} // namespace lockstep::cli
