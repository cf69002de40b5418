#pragma once

#include "fuzz/journal.h"

#include <map>

namespace lockstep::fuzz {

/// Findings that are taken for one fault.
struct Group {
  /// The one with the fewest traits comes first.
  std::vector<reduce::Finding> findings;
  /// That fail in its way and have its traits.
  std::uint64_t tests = 0;
};

struct DeviceSummary {
  std::map<Outcome, std::uint64_t> tests;
  std::vector<Group> groups;
};

struct Summary {
  std::map<reduce::DeviceIdentity, DeviceSummary> devices;

  [[nodiscard]] std::uint64_t count(Outcome outcome) const;
  [[nodiscard]] std::size_t faults() const;
};

/// Merges campaigns, in which a test that several have run counts once. Throws InputError.
[[nodiscard]] Summary summarise(const std::vector<std::filesystem::path> &folders);

} // namespace lockstep::fuzz
