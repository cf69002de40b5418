#include "worker/crash_stack.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

namespace lockstep::worker {
namespace {

constexpr int mostFrames = 40;
/// A client keeps only the end of the output, where the driver's own message should fit too.
constexpr int mostPrinted = 4;

/// Not all of this is safe in a handler, but at worst a crash then counts as a hang.
void printStack(int signal) {
  std::array<void *, mostFrames> frames{};
  const int count = backtrace(frames.data(), mostFrames);
  // The first is this function.
  for (int index = 1, printed = 0; index < count && printed < mostPrinted; ++index) {
    Dl_info place{};
    const bool isKnown = dladdr(frames[index], &place) != 0;
    const char *module = isKnown ? basename(place.dli_fname) : "generated-code";
    if (std::strncmp(module, "libc.so", 7) == 0 || std::strncmp(module, "libstdc++", 9) == 0)
      continue;
    const auto offset = static_cast<char *>(frames[index]) - static_cast<char *>(place.dli_fbase);
    std::array<char, 128> line{};
    if (place.dli_sname != nullptr)
      std::snprintf(line.data(), line.size(), "\nat %.32s %.80s", module, place.dli_sname);
    else
      std::snprintf(line.data(), line.size(), "\nat %.32s +%tx", module, isKnown ? offset : 0);
    printed += write(STDERR_FILENO, line.data(), std::strlen(line.data())) > 0 ? 1 : 0;
  }
  std::raise(signal);
}

} // namespace

void printStackOnCrash() {
  // The first call loads a library.
  void *frame = nullptr;
  backtrace(&frame, 1);
  struct sigaction action{};
  action.sa_handler = printStack;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_NODEFER | SA_ONSTACK);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

} // namespace lockstep::worker
