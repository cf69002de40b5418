#pragma once

#include <chrono>
#include <csignal>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <sys/types.h>

namespace lockstep::watch {

struct Invocation {
  std::vector<std::string> command;
  /// They are added to the environment.
  std::map<std::string, std::string> variables;
  /// Descriptors of this process for the program's three streams. -1 stands for /dev/null.
  std::array<int, 3> streams = {0, 1, 2};
};

/// A user's program and all that it starts. While it lives, this process adopts orphans and passes
/// on the signals that ask it to end.
class RunningProgram {
public:
  /// Throws InputError if it cannot be started.
  explicit RunningProgram(const Invocation &invocation);
  RunningProgram(const RunningProgram &) = delete;
  RunningProgram &operator=(const RunningProgram &) = delete;
  ~RunningProgram();

  /// Waits that long at most for something to happen.
  void pause(std::chrono::microseconds time);
  void killAll();

  /// As `waitpid` gives it, once the first process has ended.
  [[nodiscard]] std::optional<int> status() const { return status_; }
  [[nodiscard]] bool hasProcesses() const { return hasProcesses_; }
  [[nodiscard]] bool wasInterrupted() const { return interruptions_ != 0; }

private:
  void reap();

  pid_t first_ = 0;
  sigset_t awaited_{};
  sigset_t blockedBefore_{};
  std::optional<int> status_;
  bool hasProcesses_ = true;
  unsigned interruptions_ = 0;
};

/// Whether each thread of a process is known to be stuck, or waits for another with no time limit.
[[nodiscard]] bool isDeadlocked(pid_t process, const std::set<std::uint64_t> &stuck);

} // namespace lockstep::watch
