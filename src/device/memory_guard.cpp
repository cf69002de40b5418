#include "device/memory_guard.h"

#include "support/environment.h"
#include "support/error.h"
#include "support/memory.h"

#include <algorithm>
#include <charconv>
#include <condition_variable>
#include <format>

namespace lockstep::device {
namespace {

constexpr const char *limitVariable = "LOCKSTEP_WORKER_MEGABYTES";
constexpr std::uint64_t megabytesForBuild = 4096;
constexpr std::chrono::milliseconds pause{20};

std::uint64_t limitInMegabytes(Stage stage) {
  const std::uint64_t usable = usableBytes() >> 20U;
  const std::string_view text = environmentVariable(limitVariable);
  if (text.empty())
    return stage == Stage::Build ? std::min(megabytesForBuild, usable / 2) : usable / 4 * 3;
  std::uint32_t megabytes = 0;
  const char *const end = std::to_address(text.end());
  if (std::from_chars(text.data(), end, megabytes).ptr != end || megabytes == 0)
    throw InputError(std::format("{}: '{}' is not a whole number above 0", limitVariable, text));
  return megabytes;
}

} // namespace

std::jthread guardMemory(Stage stage, std::function<void(const Fault &)> stop) {
  const std::uint64_t megabytes = limitInMegabytes(stage);
  const std::uint64_t mostBytes = residentBytes() + (megabytes << 20U);
  return std::jthread([=, stop = std::move(stop)](const std::stop_token &end) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, end, pause, [&] { return end.stop_requested(); }))
      if (residentBytes() > mostBytes)
        return stop({.cause = Fault::Cause::Hang,
                     .detail = std::format("{} MB of memory ({})", megabytes, limitVariable)});
  });
}

} // namespace lockstep::device
