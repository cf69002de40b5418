#pragma once

#include "launch/launch.h"
#include "protocol/messages.h"
#include "report/run.h"

#include <expected>
#include <string>
#include <vector>

namespace lockstep::cli {

struct JsonLaunch {
  /// Its invocation has no label yet.
  protocol::SourceFile source;
  report::ListedLaunch listing;
  /// The same for entries that differ only in what no verdict depends on.
  std::string identity;
};

/// Reads one of GPUVerify's JSON files: for each entry its launch, which starts from `common`, or
/// what is wrong with it. Throws InputError if the file holds no list of entries.
[[nodiscard]] std::vector<std::expected<JsonLaunch, std::string>>
readJsonLaunches(const std::string &path, const launch::Family &common);

} // namespace lockstep::cli
