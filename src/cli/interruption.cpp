#include "cli/interruption.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace lockstep::cli {
namespace {

std::atomic<bool> wasInterrupted = false;

} // namespace

void catchInterruption() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    // One that is ignored, as under nohup, stays so.
    if (action.sa_handler == SIG_IGN)
      continue;
    action.sa_handler = [](int /*signal*/) { wasInterrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(signal, &action, nullptr);
  }
}

bool isInterrupted() { return wasInterrupted; }

} // namespace lockstep::cli
