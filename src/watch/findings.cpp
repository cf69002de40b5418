#include "watch/findings.h"

#include <algorithm>
#include <format>

namespace lockstep::watch {
namespace {

constexpr std::size_t mostOfRule = 1000;

} // namespace

Findings::Key Findings::keyOf(Rule rule, std::int64_t subject, std::span<const Role> roles) {
  // Two calls that race are one finding whichever comes first.
  const auto [low, high] = std::minmax(roles.front().call.site, roles.back().call.site);
  return {rule, subject, std::min(roles.front().call.function, roles.back().call.function), low,
          high};
}

void Findings::add(Rule rule, std::initializer_list<Role> roles,
                   const std::function<std::string()> &describe, std::int64_t subject) {
  const Key key = keyOf(rule, subject, roles);
  if (const auto known = places_.find(key); known != places_.end()) {
    ++all_[known->second].count;
  } else if (counts_[rule]++ < mostOfRule) {
    places_.emplace(key, all_.size());
    all_.push_back({.rule = rule, .message = describe(), .roles = roles, .subject = subject});
  }
}

void Findings::settle(const Sites &sites) {
  std::map<std::tuple<Rule, std::int64_t, std::vector<std::string>>, std::size_t> firsts;
  std::vector<Finding> joined;
  for (Finding &finding : all_) {
    std::vector<std::string> places;
    for (const Role &role : {finding.roles.front(), finding.roles.back()})
      places.push_back(std::format("{} {}", signatureOf(role.call.function).name,
                                   sites.placeOf(role.call.site)));
    std::ranges::sort(places);
    // A helper function may be the place of several faults.
    if (textOf(finding.rule).severity == Severity::Defect)
      places.push_back(finding.message);
    const auto [first, isNew] =
        firsts.try_emplace({finding.rule, finding.subject, places}, joined.size());
    if (isNew)
      joined.push_back(std::move(finding));
    else
      joined[first->second].count += finding.count;
  }
  std::ranges::stable_sort(joined, {},
                           [](const Finding &finding) { return textOf(finding.rule).severity; });
  all_ = std::move(joined);
  places_.clear();
}

} // namespace lockstep::watch
