#pragma once

#include "fuzz/settings.h"
#include "reduce/finding.h"

#include <mutex>

namespace lockstep::fuzz {

/// What became of one seed on one device.
enum class Outcome : std::uint8_t {
  Passed,
  Failed,
  Unconfirmed, ///< It failed once, and not when it was run again.
  Skipped,     ///< The device lacks something that it needs.
  Avoided,     ///< It would most likely have shown a known fault again.
  Rejected,    ///< The simulator has no answer for it, which is a fault of Lockstep's.
};

inline constexpr auto outcomeNames = std::to_array<std::string_view>(
    {"passed", "failed", "unconfirmed", "skipped", "avoided", "rejected"});

struct Entry {
  reduce::DeviceIdentity device;
  std::uint64_t seed = 0;
  Outcome outcome = Outcome::Passed;
  /// The folders of the findings that it is taken to show.
  std::vector<std::string> findings;
};

/// The file to which one shard adds its entries. No other process can have it at the same time.
class Journal {
public:
  /// Throws InputError if the folder holds a campaign of other kernels, or cannot be written.
  Journal(const std::filesystem::path &folder, const Seeds &seeds);
  Journal(const Journal &) = delete;
  Journal &operator=(const Journal &) = delete;
  ~Journal();

  /// In any thread. Throws InputError.
  void add(const std::vector<Entry> &entries);

private:
  void append(const std::string &text);

  std::filesystem::path file_;
  int descriptor_ = -1;
  std::mutex mutex_;
  std::optional<reduce::DeviceIdentity> device_;
};

/// Reads the journals of all shards in a folder. A line that a kill has cut short is passed over.
void readJournals(const std::filesystem::path &folder, const std::function<void(Entry)> &take);
/// By their names. Both throw InputError.
[[nodiscard]] std::vector<reduce::Finding> findingsIn(const std::filesystem::path &folder);
/// What tells the kernels of one campaign from another's.
[[nodiscard]] std::string kernelsOf(const std::filesystem::path &folder);

} // namespace lockstep::fuzz
