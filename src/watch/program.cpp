#include "watch/program.h"

#include "support/error.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <fstream>
#include <ranges>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lockstep::watch {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> environmentWith(const std::map<std::string, std::string> &variables) {
  std::vector<std::string> entries;
  for (char **entry = environ; *entry != nullptr; ++entry)
    if (const std::string text = *entry; !variables.contains(text.substr(0, text.find('='))))
      entries.push_back(text);
  for (const auto &[name, value] : variables)
    entries.push_back(std::format("{}={}", name, value));
  return entries;
}

std::vector<char *> pointersTo(std::vector<std::string> &words) {
  std::vector<char *> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string &word) { return word.data(); });
  return pointers;
}

int spawn(pid_t &process, Invocation invocation, const sigset_t &blocked) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto [stream, source] : std::views::enumerate(invocation.streams))
    if (source < 0)
      posix_spawn_file_actions_addopen(&actions, static_cast<int>(stream), "/dev/null", O_RDWR, 0);
    else if (source != stream)
      posix_spawn_file_actions_adddup2(&actions, source, static_cast<int>(stream));
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_USEVFORK);
  std::vector<std::string> environment = environmentWith(invocation.variables);
  const int error =
      posix_spawnp(&process, invocation.command.front().c_str(), &actions, &attributes,
                   pointersTo(invocation.command).data(), pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

void signalChildren(int signal) {
  std::ifstream children("/proc/thread-self/children");
  for (pid_t child = 0; children >> child;)
    kill(child, signal);
}

} // namespace

RunningProgram::RunningProgram(const Invocation &invocation) {
  sigemptyset(&awaited_);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (signal == SIGCHLD || action.sa_handler != SIG_IGN)
      sigaddset(&awaited_, signal);
  }
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited_, &blockedBefore_);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (const int error = spawn(first_, invocation, blockedBefore_)) {
    sigprocmask(SIG_SETMASK, &blockedBefore_, nullptr);
    throw InputError(std::format("cannot start {}: {}", invocation.command.front(),
                                 std::generic_category().message(error)));
  }
}

RunningProgram::~RunningProgram() {
  if (!status_)
    killAll();
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  sigprocmask(SIG_SETMASK, &blockedBefore_, nullptr);
}

void RunningProgram::reap() {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
    if (ended == first_)
      status_ = status;
  hasProcesses_ = ended == 0;
}

void RunningProgram::pause(std::chrono::microseconds time) {
  const timespec limit = {.tv_nsec = std::chrono::nanoseconds(time).count()};
  siginfo_t sender{};
  const int signal = sigtimedwait(&awaited_, &sender, &limit);
  if (signal == SIGCHLD)
    return reap();
  if (signal < 0)
    return;
  if (++interruptions_ > 2)
    killAll();
  // The terminal sends its signals to the program too.
  else if (sender.si_code != SI_KERNEL)
    signalChildren(signal);
}

void RunningProgram::killAll() {
  // A process can be stuck in the kernel for good.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  for (reap(); hasProcesses_ && std::chrono::steady_clock::now() < deadline; reap()) {
    signalChildren(SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  status_ = status_.value_or(W_EXITCODE(0, SIGKILL));
}

bool isDeadlocked(pid_t process, const std::set<std::uint64_t> &stuck) {
  std::error_code gone;
  bool hasThread = false;
  for (const fs::directory_entry &task :
       fs::directory_iterator(std::format("/proc/{}/task", process), gone)) {
    long call = -1;
    std::array<std::string, 4> arguments;
    std::ifstream(task.path() / "syscall") >> call >> arguments[0] >> arguments[1] >>
        arguments[2] >> arguments[3];
    if ((call != SYS_futex || arguments[3] != "0x0") &&
        !stuck.contains(std::stoull(task.path().filename())))
      return false;
    hasThread = true;
  }
  return hasThread;
}

} // namespace lockstep::watch
