#include "frontend/source/header_cache.h"

#include "frontend/source/preludes.h"
#include "frontend/source/run_clang.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/text.h"

#include <clang/Basic/Version.h>
#include <llvm/Support/CachePruning.h>

namespace lockstep::frontend {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t mostEntries = 32;

std::string keyOf(const CommandLine &line) {
  std::string key = clang::getClangFullVersion() + line.prelude + join(line.base, "\n");
  for (const Prelude &prelude : preludes())
    key += prelude.text;
  // Installing other headers replaces files, which changes the time of their folder.
  for (const std::string &folder : systemHeaderFolders()) {
    std::error_code absent;
    key += std::to_string(fs::last_write_time(folder, absent).time_since_epoch().count());
  }
  return digestOf(key);
}

void store(const fs::path &file, std::string_view entry) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  llvm::CachePruningPolicy policy;
  policy.Interval = policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeFiles = mostEntries;
  if (replaceFile(file, entry))
    llvm::pruneCache(file.parent_path().string(), policy);
}

} // namespace

PrecompiledPrelude::PrecompiledPrelude(const CommandLine &line) {
  const fs::path folder = cacheFolder("headers");
  const std::string key = keyOf(line);
  // Pruning touches only files with this prefix.
  const fs::path file = folder / ("llvmcache-" + key + ".pch");
  // Clang checks nothing, and one changed bit could change what a built-in does.
  const auto sealOf = [&](std::string_view bytes) { return digestOf(key + digestOf(bytes)); };
  if (!folder.empty())
    if (auto stored = llvm::MemoryBuffer::getFile(file.string(), false, false)) {
      entry_ = std::move(*stored);
      if (entry_->getBuffer().starts_with(sealOf(bytes())))
        return;
    }
  const std::string made = precompileHeader(line.base, line.prelude);
  entry_ = llvm::MemoryBuffer::getMemBufferCopy(sealOf(made) + made);
  if (!folder.empty() && !made.empty())
    store(file, entry_->getBuffer());
}

std::string_view PrecompiledPrelude::bytes() const {
  return entry_->getBuffer().substr(digestLength);
}

} // namespace lockstep::frontend
