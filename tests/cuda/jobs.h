#pragma once

#include "device/session.h"

#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <thread>

namespace lockstep::device {

inline constexpr const char *addKernel = R"(
__global__ void add(int *data, int amount) { data[blockIdx.x * blockDim.x + threadIdx.x] += amount; }
)";

inline launch::Source cudaSource(std::string text, std::vector<std::string> kernels = {}) {
  return {.api = launch::Api::Cuda,
          .name = "k.cu",
          .text = std::move(text),
          .kernels = std::move(kernels)};
}

template <class Value>
launch::Argument valueOf(const Value &value) {
  return {.input = std::as_bytes(std::span(&value, 1))};
}

template <class Element>
launch::Argument bufferOf(std::vector<Element> &data) {
  const std::span bytes = std::as_writable_bytes(std::span(data));
  return {.kind = launch::Argument::Kind::Buffer,
          .bytes = bytes.size(),
          .input = bytes,
          .output = bytes};
}

inline launch::Job jobOf(std::string kernel, std::uint64_t threads, std::uint64_t block,
                         std::vector<launch::Argument> arguments) {
  return {.kernel = std::move(kernel),
          .global = {threads, 1, 1},
          .local = launch::Dim3{block, 1, 1},
          .arguments = std::move(arguments)};
}

/// Launches `addKernel` from many threads at once, and counts the right results.
inline int countRightLaunches(Program &program, int threads, int launchesEach) {
  std::atomic<int> right = 0;
  std::vector<std::jthread> all;
  all.reserve(threads);
  for (int thread = 0; thread < threads; ++thread)
    all.emplace_back([&, thread] {
      for (int launch = 0; launch < launchesEach; ++launch) {
        std::vector<int> data(std::size_t{32} * (1 + launch % 7));
        std::vector<int> expected(data.size());
        std::ranges::iota(data, launch);
        std::ranges::iota(expected, launch + thread);
        program.run(jobOf("add", data.size(), 32, {bufferOf(data), valueOf(thread)}));
        right += static_cast<int>(data == expected);
      }
    });
  all.clear();
  return right;
}

} // namespace lockstep::device
