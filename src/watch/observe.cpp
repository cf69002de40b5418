#include "watch/observe.h"

#include "device/process.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "trace/ring.h"
#include "watch/judge/judge.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <list>

#include <sys/wait.h>

namespace lockstep::watch {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Cause = Ending::Cause;

constexpr auto pauseWhenBusy = 1ms;
constexpr auto pauseWhenIdle = 10ms;
/// What a program leaves running may be a daemon, or be just about to use OpenCL.
constexpr auto graceForOrphans = 2s;
constexpr auto quietBeforeCheck = 1s;
constexpr auto quietBeforeNotice = 10s;
constexpr unsigned checksForDeadlock = 3;

std::string layerPath() {
  const std::vector<fs::path> places = device::placesOf("../lib/lockstep/liblockstep-layer.so");
  const auto found = std::ranges::find_if(places, isPresent);
  if (found == places.end())
    throw InputError(std::format("{} is missing", absolutePath(places.at(0)).string()));
  std::string path = absolutePath(*found);
  if (path.contains(':'))
    throw InputError(std::format("the loader cannot take a path with a colon, such as {}", path));
  return path;
}

Invocation recorded(const Watch &watch, const fs::path &folder) {
  Invocation invocation = underLayer(watch.invocation);
  invocation.variables[trace::folderVariable] = folder;
  invocation.variables[trace::captureVariable] = watch.captures;
  invocation.variables[trace::failureVariable] = std::to_string(watch.failure.value_or(0));
  return invocation;
}

/// The records of one process.
class Stream {
public:
  Stream(const fs::path &file, Evidence &evidence) : judge(evidence), ring_(file) {}

  /// Says whether anything came.
  bool pump() {
    if (!ring_.read(words_))
      return false;
    std::span<const Word> rest = words_;
    while (const std::optional<Record> record = Record::read(rest)) {
      judge.read(*record);
      rest = rest.subspan(record->whole.size());
    }
    words_.erase(words_.begin(), words_.end() - std::ssize(rest));
    lastHeard = Clock::now();
    stuckChecks = 0;
    return true;
  }

  [[nodiscard]] bool hasWriter() const { return ring_.hasWriter(); }

  Judge judge;
  Clock::time_point lastHeard = Clock::now();
  unsigned stuckChecks = 0;

private:
  trace::RingReader ring_;
  std::vector<Word> words_;
};

class Observer {
public:
  Observer(const Watch &watch, Evidence &evidence)
      : watch_(watch), evidence_(evidence), program_(recorded(watch, folder_.path())) {}

  Ending run() && {
    while (true) {
      // What a process wrote before it ended is read after that is seen.
      const bool mayBeOver = isOver();
      findStreams();
      const bool hasHeard = pumpAll();
      if (mayBeOver && streams_.empty())
        break;
      if (!stop_ && watch_.timeoutSeconds && seconds() > *watch_.timeoutSeconds)
        stop(Cause::TimedOut);
      if (!stop_ && !hasHeard)
        lookForDeadlock();
      program_.pause(hasHeard ? pauseWhenBusy : pauseWhenIdle);
    }
    checkForLostRings();
    const int status = program_.status().value_or(0);
    const Cause own = WIFSIGNALED(status) ? Cause::Signal : Cause::Exit;
    return {stop_.value_or(program_.wasInterrupted() ? Cause::Interrupted : own),
            WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), seconds()};
  }

private:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  bool isOver() {
    if (!program_.status())
      return false;
    if (!streams_.empty())
      lastOrphan_ = Clock::now();
    lastOrphan_ = lastOrphan_.value_or(Clock::now());
    return !program_.hasProcesses() || stop_ || Clock::now() - *lastOrphan_ > graceForOrphans;
  }

  void stop(Cause cause) {
    stop_ = cause;
    program_.killAll();
  }

  void findStreams() {
    std::error_code gone;
    for (const fs::directory_entry &file : fs::directory_iterator(folder_.path(), gone))
      if (file.path().extension() == trace::ringExtension)
        streams_.emplace_back(file.path(), evidence_);
  }

  /// A process that could not make its ring has left the file under its first name.
  void checkForLostRings() const {
    std::error_code gone;
    for (const fs::directory_entry &file : fs::directory_iterator(folder_.path(), gone))
      if (file.path().extension() != trace::ringExtension && !stop_ && !program_.wasInterrupted())
        throw InputError(
            std::format("there is no room in {} to record a process's calls; set TMPDIR",
                        folder_.path().parent_path().string()));
  }

  bool pumpAll() {
    constexpr unsigned mostTurns = 64;
    bool hasHeard = false;
    for (auto stream = streams_.begin(); stream != streams_.end();) {
      const bool hasEnded = !stream->hasWriter() || stop_;
      for (unsigned turn = 0; (hasEnded || turn < mostTurns) && stream->pump(); ++turn)
        hasHeard = true;
      if (hasEnded)
        stream->judge.finish(stop_ || program_.wasInterrupted());
      stream = hasEnded ? streams_.erase(stream) : std::next(stream);
    }
    return hasHeard;
  }

  void lookForDeadlock() {
    for (Stream &stream : streams_) {
      const auto quiet = Clock::now() - stream.lastHeard;
      if (quiet < quietBeforeCheck * (stream.stuckChecks + 1))
        continue;
      const std::set<Word> stuck = stream.judge.stuckThreads();
      if (stuck.empty())
        continue;
      if (isDeadlocked(static_cast<pid_t>(stream.judge.processId()), stuck) ||
          stream.judge.isStuckForGood()) {
        if (++stream.stuckChecks == checksForDeadlock)
          return stop(Cause::Deadlocked);
      } else if (quiet > quietBeforeNotice && watch_.notify && !std::exchange(hasNotified_, true)) {
        watch_.notify("the program is waiting for a user event, or for a queue that it has not "
                      "flushed; Ctrl-C ends it and gives the report");
      }
    }
  }

  const Watch &watch_;
  Evidence &evidence_;
  PrivateFolder folder_;
  Clock::time_point start_ = Clock::now();
  RunningProgram program_;
  std::list<Stream> streams_;
  std::optional<Cause> stop_;
  std::optional<Clock::time_point> lastOrphan_;
  bool hasNotified_ = false;
};

} // namespace

std::string Ending::describe() const {
  switch (cause) {
  case Cause::Exit: return std::format("exited with status {}", code);
  case Cause::Signal: return std::format("was ended by signal {} ({})", code, strsignal(code));
  case Cause::TimedOut: return std::format("was stopped after {:g} s", seconds);
  case Cause::Deadlocked: return "was stopped, since it would wait for ever";
  case Cause::Interrupted: break;
  }
  return "was interrupted";
}

Invocation underLayer(Invocation invocation) {
  const std::string layer = layerPath();
  // The last in the list is the nearest to the program.
  std::vector<std::string_view> layers = split(environmentVariable("OPENCL_LAYERS"), ':');
  std::erase_if(layers, [&](std::string_view other) { return other.empty() || other == layer; });
  layers.emplace_back(layer);
  invocation.variables["OPENCL_LAYERS"] = join(layers, ":");
  // On a second run these would build from binaries, whose source cannot be seen.
  for (const auto &[name, value] :
       {std::pair("PYOPENCL_NO_CACHE", "1"), {"OPENCV_OPENCL_CACHE_ENABLE", "0"}})
    if (environmentVariable(name).empty())
      invocation.variables[name] = value;
  return invocation;
}

Ending observe(const Watch &watch, Evidence &evidence) { return Observer(watch, evidence).run(); }

} // namespace lockstep::watch
