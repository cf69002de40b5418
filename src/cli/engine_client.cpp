#include "cli/engine_client.h"

#include "support/children.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <sys/resource.h>
#include <unistd.h>

namespace lockstep::cli {
namespace {

/// Clang and Z3 recurse as deeply as their input nests.
constexpr rlim_t engineStackBytes = rlim_t{512} << 20U;

void becomeEngine(const Channel &client) {
  const auto engine =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("lockstep-engine");
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min(engineStackBytes, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
  // Nothing that a library prints may get among the results.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  execl(engine.c_str(), engine.c_str(), std::to_string(client.descriptor()).c_str(), nullptr);
  const std::string cause = std::generic_category().message(errno);
  client.send(protocol::encode(
      protocol::Finished{.errors = {"cannot start " + engine.string() + ": " + cause}}));
}

} // namespace

bool runEngine(const protocol::Request &request, Output &output,
               const std::function<void(verify::KernelResult &)> &amend) {
  constexpr Children::Id engine = 0;
  Children children;
  children.start(engine, {}, becomeEngine);
  children.send(engine, protocol::encode(request));
  output.showProgress(0, request.files.size());

  std::optional<protocol::Finished> finished;
  Children::Event event = children.wait();
  for (; event.message; event = children.wait()) {
    protocol::Message message = protocol::decode(*event.message);
    if (const auto *progress = std::get_if<protocol::Progress>(&message)) {
      output.showProgress(progress->done, progress->total);
    } else if (auto *result = std::get_if<verify::KernelResult>(&message)) {
      amend(*result);
      output.add(std::move(*result));
    } else {
      finished = std::get<protocol::Finished>(std::move(message));
    }
  }
  if (!finished)
    throw std::runtime_error("lockstep-engine " + event.ending.describe());
  for (std::string &error : finished->errors)
    output.addError(std::move(error));
  return finished->checkedAny;
}

void findSourceLines(protocol::HostPlaces &host) {
  Children children;
  children.start(0, {}, becomeEngine);
  children.send(0, protocol::encode(host));
  if (const std::optional<std::string> reply = children.wait().message)
    if (protocol::Message message = protocol::decode(*reply);
        auto *const found = std::get_if<protocol::HostPlaces>(&message))
      host = std::move(*found);
}

} // namespace lockstep::cli
