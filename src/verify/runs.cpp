#include "verify/runs.h"

#include <algorithm>
#include <format>
#include <utility>

namespace lockstep::verify {
namespace {

constexpr std::uint64_t stepsForKernel = 600'000'000;
constexpr std::uint64_t stepsOfShortRun = 4'000'000;
constexpr std::uint64_t stepsWorthRemembering = 200'000;

/// All that differs between the runs of one kernel.
std::string keyOf(const launch::Launch &input, const simulate::RunOptions &options) {
  std::string key =
      std::format("{} {} {} {} {} {} {} {} {} {} {} {}", input.block, input.grid, input.dimensions,
                  input.sharedBytes.value_or(0), input.subGroupSize, input.scalars, options.groups,
                  options.interleaves, options.orderSeed, options.maxSteps,
                  options.stepsAfterFinding, options.traced);
  for (const auto &[name, buffer] : input.buffers) {
    const auto &[pattern, low, high, seed] = buffer.fill;
    key += std::format(" {:?} {} {} {} {} {}", name, buffer.bytes.value_or(0),
                       std::to_underlying(pattern), low, high, seed);
    for (const auto &[offset, bytes, bits] : buffer.cells)
      key += std::format(" {} {} {}", offset, bytes, bits);
  }
  return key;
}

} // namespace

simulate::RunResult Runs::run(const launch::Launch &input, simulate::RunOptions options) {
  const auto [x, y, z] = input.block;
  if (std::max({x, y, z}) > largestGroup || x * y * z > largestGroup ||
      std::chrono::steady_clock::now() > deadline_)
    return {.end = simulate::RunResult::End::OutOfSteps};
  std::string key = keyOf(input, options);
  if (const auto known = remembered_.find(key); known != remembered_.end())
    return known->second;
  if (!simulator_)
    simulator_.emplace(kernel_);
  if (steps_ > stepsForKernel)
    options.maxSteps = std::min(options.maxSteps, stepsOfShortRun);
  simulate::RunResult result = simulator_->run(input, options);
  steps_ += result.steps;
  if (result.steps >= stepsWorthRemembering && options.traces == nullptr)
    remembered_.emplace(std::move(key), result);
  return result;
}

} // namespace lockstep::verify
