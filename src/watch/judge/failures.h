#pragma once

#include "watch/findings.h"
#include "watch/judge/call.h"

namespace lockstep::watch {

/// Lists the calls that fail, and notices where a program goes on with what one did not give it.
class Failures {
public:
  explicit Failures(Findings &findings) : findings_(findings) {}

  void enter(const Call &call);
  void leave(const Call &call, const Outcome &outcome);
  /// The latest call of a thread that failed to make such an object, unless it has since been made
  /// good.
  [[nodiscard]] std::optional<CallId> failedToMake(Type type, std::uint32_t thread) const;

private:
  void reportUse(const Call &call, CallId failed, std::string_view what);

  Findings &findings_;
  /// By type, with Other for a device.
  std::map<Type, CallId> missing_;
};

} // namespace lockstep::watch
