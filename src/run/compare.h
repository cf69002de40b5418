#pragma once

#include "launch/test_file.h"
#include "run/result.h"

#include <span>

namespace lockstep::run {

/// Any NaN equals any other, and the two zeros are equal.
[[nodiscard]] bool isClose(launch::Bits found, launch::Bits expected, launch::Scalar scalar,
                           const launch::Tolerance &tolerance);

/// What to put in an output before the launch, so that no scalar passes unless it is written. Here
/// and below, whole elements that are fewer than the output has repeat.
[[nodiscard]] launch::Bytes poisonFor(const launch::Operand &output, launch::Api api,
                                      std::span<const std::byte> expected);

struct Comparison {
  const launch::Operand &output;
  launch::Api api = launch::Api::OpenCL;
  std::size_t mostListed = 0;
  /// Empty unless the output started with this.
  std::span<const std::byte> poison;
  /// As in launch::Test.
  bool isStrict = true;

  /// Each adds to `result`, whose `data` it reads.
  void compare(std::span<const std::byte> expected, OutputResult &result) const;
  void describe(OutputResult &result) const;
};

/// Threads print in any order, so that of the lines does not count. Says whether they agree.
bool compareLines(std::vector<std::string> expected, TestResult &result);

/// Compares what has no expected value with what the first device that ran the test gave.
void compareDevices(const launch::TestFile &file, std::span<FileResult> results,
                    std::size_t mostListed);

/// The arguments' and then the variables', as in TestResult.
[[nodiscard]] std::vector<const launch::Operand *> outputsOf(const launch::Test &test);

} // namespace lockstep::run
