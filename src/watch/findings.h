#pragma once

#include "watch/rules.h"
#include "watch/sites.h"

#include <initializer_list>
#include <map>

namespace lockstep::watch {

/// A call's part in a finding.
struct Role {
  CallId call;
  /// Follows the function's name: "released it".
  std::string_view text;
};

struct Finding {
  Rule rule = Rule::Leak;
  std::string message;
  /// The call that is at fault comes first.
  std::vector<Role> roles;
  /// How often it happened at these places.
  std::uint64_t count = 1;
  /// For a leak, the type, and for a failed call, the status. Findings that differ in it stay
  /// apart.
  std::int64_t subject = 0;
};

/// Keeps one finding for each rule and set of sites.
class Findings {
public:
  /// `describe` gives the message, and is called only for a finding that is new.
  void add(Rule rule, std::initializer_list<Role> roles,
           const std::function<std::string()> &describe, std::int64_t subject = 0);
  /// Joins those that a user would take for one, once the sites are resolved. Defects come first.
  void settle(const Sites &sites);

  [[nodiscard]] const std::vector<Finding> &all() const { return all_; }

private:
  using Key = std::tuple<Rule, std::int64_t, Function, std::uint32_t, std::uint32_t>;

  [[nodiscard]] static Key keyOf(Rule rule, std::int64_t subject, std::span<const Role> roles);

  std::vector<Finding> all_;
  std::map<Key, std::size_t> places_;
  std::map<Rule, std::size_t> counts_;
};

} // namespace lockstep::watch
