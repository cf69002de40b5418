#include "fuzz/journal.h"

#include "generate/generate.h"
#include "support/files.h"
#include "support/json_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <fstream>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace lockstep::fuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char *campaignName = "campaign.json";
constexpr unsigned schema = 1;

[[noreturn]] void refuse(const fs::path &file) {
  throw InputError(
      std::format("cannot write {}: {}", file.string(), std::generic_category().message(errno)));
}

std::string lineOf(const Json &json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// Null if it is damaged.
Json jsonIn(std::string_view text) try {
  return parseJson<Json>(text);
} catch (const InputError &) {
  return {};
}

std::vector<fs::path> sortedEntries(const fs::path &folder) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
  std::ranges::sort(entries);
  return entries;
}

void claim(const fs::path &folder, const generate::Wishes &wishes) {
  const std::string kernels = lineOf({{"schema", schema},
                                      {"generator", generate::generatorVersion},
                                      {"with", wishes.with.text()},
                                      {"without", wishes.without.text()}});
  std::error_code seenLater;
  fs::create_directories(folder, seenLater);
  if (!isPresent(folder / campaignName) && !replaceFile(folder / campaignName, kernels))
    refuse(folder / campaignName);
  if (const std::string theirs = kernelsOf(folder); theirs != kernels)
    throw InputError(std::format("{} holds a campaign with other kernels, {}; give another --out",
                                 folder.string(), theirs.substr(0, theirs.size() - 1)));
}

} // namespace

Journal::Journal(const fs::path &folder, const Seeds &seeds)
    : file_(folder /
            std::format("journal-{}-of-{}.jsonl",
                        (seeds.shard.index + seeds.shard.count - 1) % seeds.shard.count + 1,
                        seeds.shard.count)) {
  claim(folder, seeds.wishes);
  descriptor_ = open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0)
    refuse(file_);
  // Some file systems of clusters have no locks.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw InputError(std::format("another campaign is writing {}; give this one another --shard "
                                 "or --out",
                                 file_.string()));
  }
  // The last line may have been cut short.
  if (lseek(descriptor_, 0, SEEK_END) > 0)
    append("\n");
}

Journal::~Journal() { close(descriptor_); }

void Journal::append(const std::string &text) {
  // After a short write it is the next that tells why.
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t written = write(descriptor_, rest.data(), rest.size());
    if (written <= 0) {
      device_.reset();
      refuse(file_);
    }
    rest.remove_prefix(written);
  }
}

void Journal::add(const std::vector<Entry> &entries) {
  const std::scoped_lock lock(mutex_);
  std::string text;
  for (const auto &[device, seed, outcome, findings] : entries) {
    if (std::exchange(device_, device) != device)
      text += lineOf({{"device", device}});
    Json line = {{"seed", seed}, {"outcome", outcomeNames.at(std::to_underlying(outcome))}};
    if (!findings.empty())
      line["findings"] = findings;
    text += lineOf(line);
  }
  append(text);
}

void readJournals(const fs::path &folder, const std::function<void(Entry)> &take) {
  for (const fs::path &file : sortedEntries(folder)) {
    if (!file.filename().string().starts_with("journal-") || file.extension() != ".jsonl")
      continue;
    std::ifstream stream(file);
    if (!stream)
      throw InputError("cannot read " + file.string());
    std::optional<reduce::DeviceIdentity> device;
    for (std::string text; std::getline(stream, text);) {
      const Json line = jsonIn(text);
      // It may have named another device, whose tests must not count for this one.
      if (!line.contains("outcome"))
        device.reset();
      try {
        if (line.contains("device"))
          device = line.at("device").get<reduce::DeviceIdentity>();
        const auto *const outcome =
            line.contains("outcome")
                ? std::ranges::find(outcomeNames, line.at("outcome").get<std::string>())
                : outcomeNames.end();
        if (device && outcome != outcomeNames.end())
          take({*device, wholeNumberIn(line, "seed"),
                static_cast<Outcome>(outcome - outcomeNames.begin()),
                line.value("findings", std::vector<std::string>())});
      } catch (const Json::exception &error) {
        throw InputError(std::format("{} is damaged: {}", file.string(), error.what()));
      }
    }
  }
}

std::vector<reduce::Finding> findingsIn(const fs::path &folder) {
  std::vector<reduce::Finding> findings;
  for (const fs::path &entry : sortedEntries(folder)) {
    try {
      findings.push_back(reduce::loadFinding(entry));
    } catch (const InputError &) {
      // Another shard may have just taken it away as a repeat.
      if (isPresent(entry / reduce::recordName))
        throw;
    }
  }
  return findings;
}

std::string kernelsOf(const fs::path &folder) {
  const fs::path file = folder / campaignName;
  const std::optional<std::string> text = readFile(file);
  if (!text)
    throw InputError(
        std::format("{} holds no campaign: it has no {}", folder.string(), campaignName));
  const Json campaign = jsonIn(*text);
  if (!campaign.is_object() || campaign.value("schema", Json()) != schema)
    throw InputError(std::format("{} is damaged, or from a later release", file.string()));
  return lineOf(campaign);
}

} // namespace lockstep::fuzz
