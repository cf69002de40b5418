#pragma once

#include "support/channel.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>

#include <sys/types.h>

namespace lockstep {

[[nodiscard]] std::chrono::steady_clock::time_point secondsFromNow(double seconds);

/// Forked processes that send messages, are killed past their limits and never outlive this one.
class Children {
public:
  using Id = std::size_t;
  static constexpr Id parentId = std::numeric_limits<Id>::max();

  struct Limits {
    std::optional<std::chrono::steady_clock::time_point> deadline;
    /// Of resident memory. A limit on address space would stop sanitizers and large stacks.
    std::optional<std::uint64_t> megabytes;
  };

  struct Ending {
    enum class Cause : std::uint8_t { Exit, Signal, Time, Memory };
    Cause cause = Cause::Exit;
    /// The exit status or the signal.
    int code = 0;

    /// "crashed with signal 11 (Segmentation fault)"
    [[nodiscard]] std::string describe() const;
  };

  /// A message from a child or, as its last event, how it ended.
  struct Event {
    Id id = 0;
    std::optional<std::string> message;
    Ending ending;
  };

  Children() = default;
  Children(const Children &) = delete;
  Children &operator=(const Children &) = delete;
  /// Kills those that still run.
  ~Children();

  /// Runs `work` in a new process, which then exits without running destructors.
  void start(Id id, const Limits &limits, const std::function<void(const Channel &)> &work);
  void send(Id id, std::string_view message) const { running_.at(id).channel.send(message); }
  void liftLimits(Id id) { running_.at(id).limits = {}; }
  [[nodiscard]] bool empty() const { return running_.empty(); }

  /// Waits for the next event. Those of `parent`, if given, have the id `parentId`.
  [[nodiscard]] Event wait(const Channel *parent = nullptr);

private:
  struct Child {
    pid_t process;
    Channel channel;
    Limits limits;
  };

  [[nodiscard]] std::optional<Event> enforceLimits();
  Ending reap(Id id);

  std::map<Id, Child> running_;
};

} // namespace lockstep
