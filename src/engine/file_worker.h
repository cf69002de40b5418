#pragma once

#include "engine/verdict_cache.h"
#include "protocol/messages.h"
#include "support/channel.h"

#include <functional>

namespace lockstep::engine {

/// The work that may crash, hang or exhaust memory, and so runs in child processes.
struct Tools {
  std::function<decltype(frontend::compile)> compile;
  std::function<decltype(verify::checkKernel)> check;
  VerdictCache::Settings cache;
};

/// Compiles a file and answers FileCompiled. Then, for each StartKernel, checks that
/// kernel in a process of its own and, unless told not to Proceed, answers KernelChecked, until all
/// selected kernels are done.
void serveFile(const protocol::SourceFile &file, const protocol::Request &request,
               const Tools &tools, const Channel &scheduler);

} // namespace lockstep::engine
