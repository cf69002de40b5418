#include "device/posix/supervision.h"
#include "device/process.h"
#include "support/transfer.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <format>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lockstep::device {
namespace {

/// The application's own pipes and sockets must not be held open.
void closeInheritedFiles() {
  std::vector<int> inherited;
  std::error_code none;
  for (const auto &entry : std::filesystem::directory_iterator("/proc/self/fd", none))
    inherited.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : inherited)
    if (descriptor > supervision::lifeline)
      close(descriptor);
}

/// Takes one of the blocked signals, waiting that long at most. Zero if none came.
int nextSignal(int signals, int milliseconds) {
  pollfd ready = {.fd = signals, .events = POLLIN};
  signalfd_siginfo signal{};
  if (poll(&ready, 1, milliseconds) <= 0 || read(signals, &signal, sizeof signal) <= 0)
    return 0;
  return static_cast<int>(signal.ssi_signo);
}

bool hasEnded(pid_t worker) {
  siginfo_t state{};
  return waitid(P_PID, worker, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

/// Kills the worker and whatever it started, which this process inherits. Gives its status.
int killAll(pid_t worker, int signals) {
  constexpr int pauseMilliseconds = 10;
  int workerStatus = 0;
  kill(-worker, SIGKILL);
  const auto deadline = std::chrono::steady_clock::now() + supervision::patience;
  while (std::chrono::steady_clock::now() < deadline) {
    int status = 0;
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended < 0)
      break;
    if (ended == worker)
      workerStatus = status;
    if (ended != 0)
      continue;
    std::ifstream children(std::format("/proc/self/task/{}/children", getpid()));
    for (pid_t child = 0; children >> child;)
      kill(child, SIGKILL);
    nextSignal(signals, pauseMilliseconds);
  }
  return workerStatus;
}

[[noreturn]] void supervise(pid_t worker, const sigset_t &blocked) {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    close(stream);
  const int signals = signalfd(-1, &blocked, 0);
  std::array<pollfd, 2> watched = {
      {{.fd = supervision::lifeline, .events = POLLIN}, {.fd = signals, .events = POLLIN}}};
  supervision::Ending ending;
  while (ending.wasKilled == 0 && !hasEnded(worker)) {
    poll(watched.data(), watched.size(), -1);
    const int signal = nextSignal(signals, 0);
    ending.wasKilled = watched[0].revents != 0 || (signal != 0 && signal != SIGCHLD) ? 1 : 0;
  }
  ending.status = killAll(worker, signals);
  send(supervision::lifeline, &ending, sizeof ending, MSG_NOSIGNAL);
  _exit(EXIT_SUCCESS);
}

} // namespace

Client::Client() {
  if (fcntl(supervision::lifeline, F_GETFD) < 0)
    throw std::runtime_error("this program is started by lockstep or its library");
  closeInheritedFiles();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGTERM})
    sigaddset(&blocked, signal);
  sigprocmask(SIG_BLOCK, &blocked, nullptr);
  const pid_t supervisor = getpid();
  const pid_t worker = fork();
  if (worker < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  // Both do this, since either may come first.
  setpgid(worker, worker);
  if (worker != 0)
    supervise(worker, blocked);

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor)
    _exit(EXIT_FAILURE);
  sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
  const rlimit noCoreFile{};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  connection_ = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, supervision::lifeline + 1);
  close(supervision::lifeline);
  close(STDIN_FILENO);
  open("/dev/null", O_RDONLY);
}

bool Client::write(std::span<const std::byte> bytes) const {
  return transfer(bytes, [this](std::span<const std::byte> rest) {
    return send(static_cast<int>(connection_), rest.data(), rest.size(), MSG_NOSIGNAL);
  });
}

bool Client::read(std::span<std::byte> bytes) const {
  return transfer(bytes, [this](std::span<std::byte> rest) {
    return recv(static_cast<int>(connection_), rest.data(), rest.size(), 0);
  });
}

} // namespace lockstep::device
