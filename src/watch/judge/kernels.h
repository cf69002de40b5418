#pragma once

#include "watch/judge/failures.h"
#include "watch/judge/memory.h"
#include "watch/judge/programs.h"

namespace lockstep::watch {

struct Sampler : Object {
  launch::Sampler facts;
};

struct Kernel : Object {
  /// One argument.
  struct Slot {
    std::optional<CallId> setter;
    Argument argument;
    Word hash = 0;
    /// A memory object or a sampler.
    std::shared_ptr<Object> object;
    /// No launch has had this value yet.
    bool isFresh = false;
    /// For each thread whose value no launch had before another thread replaced it: both calls.
    std::vector<std::pair<CallId, CallId>> losses;
    /// The latest attempt to set it, if that failed.
    std::optional<CallId> failedSetter;
    /// It is all zeros, and may be the result of this call.
    std::optional<CallId> failedCreation;
  };

  std::string name;
  std::shared_ptr<Program> program;
  std::shared_ptr<const Build> build;
  std::vector<Slot> slots;
  /// The calls that are changing it now.
  std::vector<CallId> changers;
  /// The latest threads to have launched it.
  std::vector<std::uint32_t> launchers;
  /// Launches that had another thread's value, with the places of the arguments. Unless that thread
  /// launches too, it has set the value for them.
  std::vector<std::pair<std::size_t, std::vector<Role>>> usurped;
  /// A function of an extension may have set arguments.
  bool isOpaque = false;
  KernelLog *log = nullptr;
};

/// Follows the arguments of kernel objects to their launches, with the rules about both.
class Kernels {
public:
  Kernels(Objects &objects, Evidence &evidence, const Failures &failures, MemoryRules &memory)
      : objects_(objects), evidence_(evidence), failures_(failures), memory_(memory) {}

  void create(const Call &call, const Record &record);
  void enter(const Call &call);
  /// Gives what a launch does to memory, even one that has failed.
  std::vector<Usage> leave(const Call &call, const Outcome &outcome);

private:
  void beginChange(const Call &call, Kernel &kernel);
  void set(const Call &call, const Outcome &outcome, Kernel::Slot &slot);
  void checkUsurped(const Call &call, Kernel &kernel);
  void checkLaunch(const Call &call, Kernel &kernel);
  std::vector<Usage> launch(const Call &call, const Outcome &outcome, Kernel &kernel);

  Objects &objects_;
  Evidence &evidence_;
  const Failures &failures_;
  MemoryRules &memory_;
};

} // namespace lockstep::watch
