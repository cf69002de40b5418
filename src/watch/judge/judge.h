#pragma once

#include "watch/judge/host_transfers.h"
#include "watch/judge/kernels.h"

#include <set>

namespace lockstep::watch {

/// Reads the records of one process in their order, and applies the rules.
class Judge {
public:
  explicit Judge(Evidence &evidence) : evidence_(evidence) {}

  void read(const Record &record);
  /// After the last record. `wasStopped` says that the process did not end by itself.
  void finish(bool wasStopped);

  /// Zero until the first record.
  [[nodiscard]] std::uint32_t processId() const { return process_; }
  /// The system's ids of the threads in calls that only a further call of the program's could end.
  [[nodiscard]] std::set<Word> stuckThreads() const;
  /// Whether the program has released what such a call would need.
  [[nodiscard]] bool isStuckForGood() const;

private:
  /// A call or a callback that a thread is in.
  struct Frame {
    CallId id;
    std::vector<Word> words;
    /// For a callback.
    std::optional<Word> object;

    [[nodiscard]] Call call() const;
  };
  struct Thread {
    /// Those past `depth` are kept for their memory.
    std::vector<Frame> frames;
    std::size_t depth = 0;
    /// What it did to the memory of transfers, which is judged at its next call.
    std::vector<std::pair<Word, trace::Touch>> touches;
  };

  [[nodiscard]] std::vector<Call> openCalls() const;
  [[nodiscard]] CallId idOf(const Record &record) const;
  Frame &push(Thread &thread, const Record &record);
  void enter(Thread &thread, const Call &call);
  void checkCallback(const Thread &thread, const Call &call);
  void leave(const Call &call, const Outcome &outcome);
  void succeed(const Call &call, const Outcome &outcome, const std::vector<Usage> &ofLaunch);
  void leaveExtension(const Call &call, const Outcome &outcome);
  void followInjection(const Call &call, const Outcome &outcome);
  void callBack(Thread &thread, const Record &record);
  void judgeTouches(Thread &thread, CallId place);

  Evidence &evidence_;
  Objects objects_{evidence_.findings};
  Timeline timeline_{objects_, evidence_.findings};
  MemoryRules memory_{objects_, evidence_};
  HostTransfers transfers_{evidence_.findings};
  Programs programs_{objects_, evidence_};
  Failures failures_{evidence_.findings};
  Kernels kernels_{objects_, evidence_, failures_, memory_};

  std::uint32_t process_ = 0;
  bool hasExited_ = false;
  /// Indices into `Evidence::sites`, by this process's numbers.
  std::vector<std::uint32_t> sites_;
  /// Only those that are in a call, and a few more.
  std::unordered_map<std::uint32_t, Thread> threads_;
  /// The call that was made to fail, until its thread makes another.
  std::optional<Frame> injected_;
};

} // namespace lockstep::watch
