#include "support/children.h"

#include "support/memory.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <vector>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lockstep {
namespace {

using Clock = std::chrono::steady_clock;
constexpr int millisecondsBetweenLimitChecks = 20;

[[noreturn]] void runChild(pid_t parent, const Channel &channel,
                           const std::function<void(const Channel &)> &work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The parent may have died before that request.
  if (getppid() != parent)
    _exit(EXIT_FAILURE);
  try {
    work(channel);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "lockstep: error: %s\n", error.what());
    _exit(EXIT_FAILURE);
  }
  _exit(EXIT_SUCCESS);
}

} // namespace

Clock::time_point secondsFromNow(double seconds) {
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

std::string Children::Ending::describe() const {
  switch (cause) {
  case Cause::Exit: return "stopped early with exit status " + std::to_string(code);
  case Cause::Signal:
    return "crashed with signal " + std::to_string(code) + " (" + strsignal(code) + ")";
  case Cause::Time: return "ran out of time";
  case Cause::Memory: return "ran out of memory";
  }
  std::unreachable();
}

Children::~Children() {
  while (!running_.empty()) {
    kill(running_.begin()->second.process, SIGKILL);
    reap(running_.begin()->first);
  }
}

void Children::start(Id id, const Limits &limits,
                     const std::function<void(const Channel &)> &work) {
  // Where SIGCHLD is inherited as ignored, the system discards exit statuses.
  std::signal(SIGCHLD, SIG_DFL);
  auto [ours, theirs] = Channel::makePair();
  const pid_t parent = getpid();
  const pid_t process = fork();
  if (process < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (process == 0) {
    ours.close();
    runChild(parent, theirs, work);
  }
  running_.emplace(id, Child{.process = process, .channel = std::move(ours), .limits = limits});
}

Children::Event Children::wait(const Channel *parent) {
  std::vector<pollfd> watched;
  bool limited = false;
  for (const auto &[id, child] : running_) {
    watched.push_back({.fd = child.channel.descriptor(), .events = POLLIN});
    limited = limited || child.limits.deadline || child.limits.megabytes;
  }
  if (parent != nullptr)
    watched.push_back({.fd = parent->descriptor(), .events = POLLIN});

  while (true) {
    if (poll(watched.data(), watched.size(), limited ? millisecondsBetweenLimitChecks : -1) < 0 &&
        errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "cannot wait for a process");
    // Messages come before limits, so that an answer that was sent in time counts.
    auto entry = watched.begin();
    for (const auto &[key, child] : running_) {
      if ((entry++)->revents == 0)
        continue;
      const Id id = key;
      if (auto message = child.channel.receive())
        return {.id = id, .message = std::move(message)};
      return {.id = id, .ending = reap(id)};
    }
    if (parent != nullptr && entry->revents != 0)
      return {.id = parentId, .message = parent->receive()};
    if (auto event = enforceLimits())
      return *event;
  }
}

std::optional<Children::Event> Children::enforceLimits() {
  for (const auto &[key, child] : running_) {
    const auto &[deadline, megabytes] = child.limits;
    const bool late = deadline && Clock::now() >= *deadline;
    if (!late && (!megabytes || (residentBytes(child.process) >> 20U) < *megabytes))
      continue;
    const Id id = key;
    kill(child.process, SIGKILL);
    reap(id);
    return Event{.id = id, .ending = {.cause = late ? Ending::Cause::Time : Ending::Cause::Memory}};
  }
  return std::nullopt;
}

Children::Ending Children::reap(Id id) {
  int status = 0;
  const pid_t process = running_.extract(id).mapped().process;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status))
    return {.cause = Ending::Cause::Signal, .code = WTERMSIG(status)};
  return {.cause = Ending::Cause::Exit, .code = WEXITSTATUS(status)};
}

} // namespace lockstep
