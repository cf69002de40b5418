#pragma once

#include "watch/evidence.h"
#include "watch/judge/objects.h"

namespace lockstep::watch {

struct Program : Object {
  std::string source;
  /// Never null.
  std::shared_ptr<const Build> build;
  /// Its latest build, if that has failed.
  std::optional<CallId> failedBuild;
  /// How many of its kernels the host holds, and where the latest was made.
  std::size_t kernels = 0;
  CallId kernelCreation;
};

/// Follows programs from their sources to their builds, with the rules about both.
class Programs {
public:
  Programs(Objects &objects, Evidence &evidence) : objects_(objects), evidence_(evidence) {}

  void enter(const Call &call);
  void leave(const Call &call, const Outcome &outcome);

private:
  void create(const Call &call, const Outcome &outcome);
  void build(const Call &call, const Outcome &outcome, Program &program) const;
  [[nodiscard]] std::shared_ptr<const Build> linked(const Call &call) const;

  Objects &objects_;
  Evidence &evidence_;
};

/// For a kernel whose source is not known. `why` follows "it came".
[[nodiscard]] std::shared_ptr<const Build> unknownBuild(std::string_view why);

} // namespace lockstep::watch
