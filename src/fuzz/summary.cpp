#include "fuzz/summary.h"

#include <algorithm>

namespace lockstep::fuzz {
namespace {

using reduce::Finding;

void addToGroup(Finding finding, std::vector<Group> &groups) {
  const auto group = std::ranges::find_if(groups, [&](const Group &each) {
    return each.findings.front().explains(finding.symptom, finding.traits);
  });
  (group == groups.end() ? groups.emplace_back() : *group).findings.push_back(std::move(finding));
}

} // namespace

std::uint64_t Summary::count(Outcome outcome) const {
  std::uint64_t total = 0;
  for (const auto &[identity, device] : devices)
    total += device.tests.contains(outcome) ? device.tests.at(outcome) : 0;
  return total;
}

std::size_t Summary::faults() const {
  std::size_t total = 0;
  for (const auto &[identity, device] : devices)
    total += device.groups.size();
  return total;
}

Summary summarise(const std::vector<std::filesystem::path> &folders) {
  std::vector<Finding> findings;
  for (const std::filesystem::path &folder : folders)
    findings.append_range(findingsIn(folder));
  std::ranges::stable_sort(findings, {}, [](const Finding &finding) {
    return std::tuple(!finding.isReduced, finding.traits.size(), finding.lines);
  });
  Summary summary;
  for (Finding &finding : findings) {
    std::vector<Group> &groups = summary.devices[finding.device].groups;
    addToGroup(std::move(finding), groups);
  }

  std::map<std::pair<std::string, reduce::DeviceIdentity>, std::set<std::uint64_t>> counted;
  for (const std::filesystem::path &folder : folders)
    readJournals(folder, [&, kernels = kernelsOf(folder)](const Entry &entry) {
      if (!counted[{kernels, entry.device}].insert(entry.seed).second)
        return;
      DeviceSummary &device = summary.devices[entry.device];
      ++device.tests[entry.outcome];
      const auto isNamed = [&](const Finding &finding) {
        return std::ranges::contains(entry.findings, finding.folder.filename().string());
      };
      for (Group &group : device.groups)
        group.tests += std::ranges::any_of(group.findings, isNamed) ? 1 : 0;
    });
  return summary;
}

} // namespace lockstep::fuzz
