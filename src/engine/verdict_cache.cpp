#include "engine/verdict_cache.h"

#include "support/environment.h"
#include "support/files.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <format>

#include <link.h>

namespace lockstep::engine {
namespace {

namespace fs = std::filesystem;
using protocol::KernelChecked;

/// How long a result stands that depends on the machine's speed and load.
constexpr std::int64_t secondsOfLimitedResult = std::int64_t{60} * 60;

constexpr std::uintmax_t blockBytes = 4096;
constexpr std::chrono::minutes pruningInterval{10};
constexpr std::uintmax_t growthBetweenPrunings = 64;

bool revive(KernelChecked &checked) {
  checked.isStored = true;
  if (!checked.cutShortAt)
    return true;
  const std::int64_t age = std::time(nullptr) - *checked.cutShortAt;
  return age >= 0 && age < secondsOfLimitedResult;
}

} // namespace

VerdictCache::VerdictCache(Settings settings, const protocol::Request &request)
    : settings_(std::move(settings)), reuse_(request.reuseVerdicts),
      kernelKey_(std::format("{} {} {}", settings_.program, request.timeoutSeconds,
                             request.memoryMegabytes)) {
  protocol::Request options = request;
  options.files.clear();
  options.jobs = 1;
  options.reuseVerdicts = true;
  fileKey_ = digestOf(kernelKey_ + absolutePath(".").string() + protocol::encode(options));
}

fs::path VerdictCache::pathOf(const protocol::SourceFile &file) const {
  return settings_.folder /
         digestOf(fileKey_ + protocol::encode(protocol::Request{.files = {file}}));
}

fs::path VerdictCache::pathOf(const std::string &fingerprint) const {
  return settings_.folder / digestOf(kernelKey_ + fingerprint);
}

std::optional<protocol::Message> VerdictCache::read(const fs::path &path) const {
  const std::optional<std::string> bytes =
      reuse_ && !settings_.folder.empty() ? readFile(path) : std::nullopt;
  if (!bytes || bytes->size() < digestLength)
    return std::nullopt;
  const std::string body = bytes->substr(digestLength);
  if (!bytes->starts_with(digestOf(path.filename().string() + body)))
    return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return protocol::decode(body);
}

void VerdictCache::write(const fs::path &path, const protocol::Message &message) {
  if (settings_.folder.empty())
    return;
  std::error_code ignored;
  fs::create_directories(settings_.folder, ignored);
  const std::string body = protocol::encode(message);
  if (replaceFile(path, digestOf(path.filename().string() + body) + body))
    bytesWritten_ += std::max<std::uintmax_t>(body.size(), blockBytes);
}

bool VerdictCache::areUnchanged(const protocol::InputList &inputs, const std::string &root) {
  const auto isUnchanged = [&](const std::pair<std::string, std::string> &input) {
    const auto [known, isNew] = unchanged_.try_emplace(input);
    if (isNew)
      known->second = Inputs::isStill(input.first, input.second);
    return known->second;
  };
  ProjectFiles &project = projects_.try_emplace(root, root).first->second;
  return std::ranges::all_of(inputs.paths, isUnchanged) &&
         std::ranges::all_of(inputs.searches, [&](const auto &search) {
           return project.endingIn(search.first) == search.second;
         });
}

std::optional<protocol::FileRecord> VerdictCache::find(const protocol::SourceFile &file) {
  std::optional<protocol::Message> message = read(pathOf(file));
  if (!message)
    return std::nullopt;
  auto &record = std::get<protocol::FileRecord>(*message);
  if (!areUnchanged(record.compiled.inputs, file.build.root) ||
      !std::ranges::all_of(record.checked, revive))
    return std::nullopt;
  return std::move(record);
}

std::optional<KernelChecked> VerdictCache::find(const std::string &fingerprint) {
  std::optional<protocol::Message> message = read(pathOf(fingerprint));
  if (!message || !revive(std::get<KernelChecked>(*message)))
    return std::nullopt;
  return std::get<KernelChecked>(std::move(*message));
}

void VerdictCache::store(const protocol::SourceFile &file, const protocol::FileRecord &record) {
  if (std::ranges::none_of(record.checked, &KernelChecked::crashed))
    write(pathOf(file), record);
}

void VerdictCache::store(const std::string &fingerprint, const KernelChecked &checked) {
  if (!checked.crashed)
    write(pathOf(fingerprint), checked);
}

void VerdictCache::prune() const {
  // Listing a full cache takes longer than checking a small kernel does.
  const fs::path stamp = settings_.folder.string() + ".pruned";
  std::error_code absent;
  const bool isDue =
      fs::last_write_time(stamp, absent) < fs::file_time_type::clock::now() - pruningInterval;
  if (bytesWritten_ == 0 || (!isDue && bytesWritten_ < settings_.mostBytes / growthBetweenPrunings))
    return;

  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator entry(settings_.folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code gone;
    if (const std::uintmax_t bytes = entry->file_size(gone); !gone)
      entries.emplace_back(entry->last_write_time(gone), std::max(bytes, blockBytes), *entry);
  }
  std::ranges::sort(entries, std::greater());
  std::uintmax_t kept = 0;
  for (const auto &[time, bytes, path] : entries) {
    kept += bytes;
    if (kept > settings_.mostBytes)
      fs::remove(path, error);
  }
  static_cast<void>(replaceFile(stamp, ""));
}

VerdictCache::Settings usualCache() {
  VerdictCache::Settings settings{.program = Inputs::stampOf("/proc/self/exe")};
  // The solver is a shared library.
  dl_iterate_phdr(
      [](dl_phdr_info *library, std::size_t /*bytes*/, void *program) {
        *static_cast<std::string *>(program) += Inputs::stampOf(library->dlpi_name);
        return 0;
      },
      &settings.program);
  settings.folder = cacheFolder("verdicts");
  return settings;
}

} // namespace lockstep::engine
