#include "layer/state.h"

#include "support/environment.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace lockstep::layer {
namespace {

std::atomic<Process *> process = nullptr;
std::atomic_flag isStarting;
// A `thread_local` object would be destroyed before the program's static ones.
thread_local Thread *thread = nullptr;

pthread_key_t threadKey() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void * /*same*/) { delete std::exchange(thread, nullptr); });
    pthread_atfork(nullptr, nullptr, [] {
      process = nullptr;
      thread = nullptr;
      isStarting.clear();
    });
    return made;
  }();
  return key;
}

} // namespace

Process::Process()
    : ring(environmentVariable(trace::folderVariable)),
      doomedSite(std::strtoull(environmentVariable(trace::failureVariable).data(), nullptr, 10)),
      kernels(environmentVariable(trace::captureVariable)) {
  trace::Builder builder;
  builder.start({.kind = trace::Kind::Start}, std::array{wordOf(getpid())});
  ring.write(builder.finish());
}

Process &thisProcess() {
  while (process.load(std::memory_order_acquire) == nullptr)
    if (!isStarting.test_and_set())
      process = new Process;
  return *process.load(std::memory_order_acquire);
}

Thread &thisThread() {
  if (thread == nullptr) {
    const pthread_key_t key = threadKey();
    thread = new Thread{.number = ++thisProcess().threads, .id = wordOf(syscall(SYS_gettid))};
    pthread_setspecific(key, thread);
  }
  return *thread;
}

void noteExit() {
  if (process == nullptr)
    return;
  Thread &self = thisThread();
  self.tripwires.report(self);
  self.tripwires.remove();
  self.begin(trace::Kind::Exit, Function::Extension, {});
  self.send();
}

trace::Builder &Thread::begin(trace::Kind kind, Function function, std::span<const Word> words,
                              std::uint32_t stack) {
  builder.start({.kind = kind, .function = function, .thread = number, .stack = stack}, words);
  return builder;
}

void Thread::send() {
  Process &owner = thisProcess();
  const std::scoped_lock lock(owner.sending);
  owner.ring.write(builder.finish());
}

} // namespace lockstep::layer
