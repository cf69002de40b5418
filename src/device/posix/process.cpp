#include "device/process.h"

#include "device/posix/supervision.h"
#include "device/serve.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <format>
#include <system_error>
#include <utility>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lockstep::device {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

class Descriptor {
public:
  Descriptor() = default;
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor() { reset(); }

  void reset(int replacement = -1) {
    if (const int old = std::exchange(number_, replacement); old >= 0)
      close(old);
  }
  [[nodiscard]] int get() const { return number_; }

private:
  int number_ = -1;
};

void check(int error, const fs::path &program) {
  if (error != 0)
    throw Failure({.cause = Fault::Cause::NoWorker,
                   .detail = std::format("cannot start {}: {}", program.string(),
                                         std::generic_category().message(error))});
}

/// Waits until the deadline, and says whether any descriptor is ready.
bool await(std::span<pollfd> watched, Deadline deadline) {
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const int ready = poll(watched.data(), watched.size(),
                           static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX)));
    if (ready > 0 || Clock::now() >= deadline)
      return ready > 0;
  }
}

class PosixProcess final : public Process {
public:
  explicit PosixProcess(const fs::path &program) {
    std::array<Descriptor, streams> theirs;
    for (std::size_t stream = 0; stream < streams; ++stream)
      check(connect(stream, theirs[stream]), program);
    check(spawn(program, theirs), program);
  }

  ~PosixProcess() override {
    // Unlike closing, this works even if the application has forked since.
    shutdown(ours_[supervision::lifeline].get(), SHUT_WR);
    if (!awaitEnding(2 * supervision::patience))
      kill(supervisor_, SIGKILL);
    while (waitpid(supervisor_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  Transfer write(std::span<const std::byte> bytes, Deadline deadline) override {
    return transfer(bytes, POLLOUT, deadline, [](int socket, std::span<const std::byte> rest) {
      return send(socket, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    });
  }

  Transfer read(std::span<std::byte> bytes, Deadline deadline) override {
    return transfer(bytes, POLLIN, deadline, [](int socket, std::span<std::byte> rest) {
      return recv(socket, rest.data(), rest.size(), MSG_DONTWAIT);
    });
  }

  void collectOutput() override {
    // More than a pipe holds, yet an end even if the worker never stops printing.
    constexpr int mostReads = 16;
    std::array<char, 16384> chunk; // NOLINT(*-member-init)
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      for (int reads = 0; reads < mostReads && ours_[stream].get() >= 0; ++reads) {
        const ssize_t count = ::read(ours_[stream].get(), chunk.data(), chunk.size());
        if (count == 0)
          ours_[stream].reset();
        if (count <= 0)
          break;
        keep({chunk.data(), static_cast<std::size_t>(count)}, stream == STDERR_FILENO);
      }
    }
  }

  Fault ending() override {
    supervision::Ending ending{.wasKilled = 1};
    if (awaitEnding(2 * supervision::patience))
      recv(ours_[supervision::lifeline].get(), &ending, sizeof ending, MSG_DONTWAIT);
    collectOutput();
    if (ending.wasKilled != 0)
      return {.cause = Fault::Cause::Garbage, .detail = "the connection to its process was lost"};
    if (!WIFSIGNALED(ending.status))
      return {.cause = Fault::Cause::Exit, .code = WEXITSTATUS(ending.status)};
    const int signal = WTERMSIG(ending.status);
    return {.cause = Fault::Cause::Crash,
            .code = signal,
            .detail = std::format("signal {} ({})", signal, strsignal(signal))};
  }

private:
  static constexpr std::size_t streams = supervision::lifeline + 1;

  int connect(std::size_t stream, Descriptor &theirs) {
    // A driver may reopen /dev/stdout, which a socket would not allow.
    const bool isPipe = stream == STDOUT_FILENO || stream == STDERR_FILENO;
    std::array<int, 2> ends{};
    if ((isPipe ? pipe2(ends.data(), O_CLOEXEC)
                : socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())) != 0)
      return errno;
    // An application may have closed its standard streams, whose numbers must not become ours.
    int error = 0;
    for (const auto &[end, owner] : {std::pair(ends[0], &ours_[stream]), {ends[1], &theirs}}) {
      owner->reset(fcntl(end, F_DUPFD_CLOEXEC, static_cast<int>(streams)));
      error = owner->get() < 0 ? errno : error;
      close(end);
    }
    fcntl(ours_[stream].get(), F_SETFL, O_NONBLOCK);
    return error;
  }

  int spawn(const fs::path &program, std::span<const Descriptor> theirs) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (std::size_t stream = 0; stream < streams; ++stream)
      posix_spawn_file_actions_adddup2(&actions, theirs[stream].get(), static_cast<int>(stream));
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    // In a group of its own, a Ctrl-C that the application handles does not end the worker.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_USEVFORK);
    std::string path = program.string();
    std::string option(serveOption);
    const std::array<char *, 3> arguments = {path.data(), option.data(), nullptr};
    // The oldest C libraries report no failure of `exec`.
    const int error = access(path.c_str(), X_OK) != 0
                          ? errno
                          : posix_spawn(&supervisor_, path.c_str(), &actions, &attributes,
                                        arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
  }

  bool awaitEnding(Clock::duration time) {
    pollfd lifeline = {.fd = ours_[supervision::lifeline].get(), .events = POLLIN};
    return await({&lifeline, 1}, Clock::now() + time);
  }

  template <class Byte, class Step>
  Transfer transfer(std::span<Byte> bytes, short readiness, Deadline deadline, Step step) {
    for (bool hasEnded = false; !bytes.empty();) {
      const ssize_t moved = step(ours_[STDIN_FILENO].get(), bytes);
      if (moved > 0) {
        bytes = bytes.subspan(static_cast<std::size_t>(moved));
        continue;
      }
      if (hasEnded || moved == 0 || (errno != EAGAIN && errno != EINTR))
        return Transfer::Ended;
      if (Clock::now() >= deadline)
        return Transfer::Late;
      std::array<pollfd, streams> watched{};
      for (std::size_t stream = 0; stream < streams; ++stream)
        watched[stream] = {.fd = ours_[stream].get(), .events = POLLIN};
      watched[STDIN_FILENO].events = readiness;
      await(watched, deadline);
      if (watched[STDOUT_FILENO].revents != 0 || watched[STDERR_FILENO].revents != 0)
        collectOutput();
      hasEnded = watched[supervision::lifeline].revents != 0;
    }
    return Transfer::Done;
  }

  /// By the numbers that the other ends have in the worker.
  std::array<Descriptor, streams> ours_;
  pid_t supervisor_ = 0;
};

} // namespace

std::unique_ptr<Process> Process::start(const fs::path &program) {
  return std::make_unique<PosixProcess>(program);
}

std::vector<fs::path> placesOf(const std::string &program) {
  std::vector<fs::path> places;
  Dl_info symbol{};
  void *module = nullptr;
  std::array<char, PATH_MAX> folder{};
  // The main program has no name there.
  if (dladdr1(reinterpret_cast<void *>(&placesOf), &symbol, &module, RTLD_DL_LINKMAP) != 0 &&
      *static_cast<link_map *>(module)->l_name != '\0' &&
      dlinfo(module, RTLD_DI_ORIGIN, folder.data()) == 0)
    places = {fs::path(folder.data()) / program, fs::path(folder.data()) / "../bin" / program};
  std::error_code error;
  if (fs::path self = fs::read_symlink("/proc/self/exe", error); !error)
    places.push_back(self.replace_filename(program));
  return places;
}

} // namespace lockstep::device
