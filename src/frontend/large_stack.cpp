#include "frontend/large_stack.h"

#include <llvm/Support/thread.h>

#include <future>

namespace lockstep::frontend {

void onLargeStack(const std::function<void()> &work) {
  constexpr std::optional<unsigned> stackBytes = 256U << 20;
  std::packaged_task<void()> task(work);
  llvm::thread(stackBytes, std::ref(task)).join();
  task.get_future().get();
}

} // namespace lockstep::frontend
