#pragma once

#include "compile/diagnostics.h"
#include "device/session.h"
#include "launch/job.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::run {

/// From the best to the worst.
enum class Outcome : std::uint8_t {
  Skipped,
  Ran, ///< Nothing went wrong, but no output was compared with anything.
  Passed,
  Undecided, ///< The simulator could not finish.
  Error,     ///< The source does not build, or the test does not fit its kernel.
  Failed,    ///< An output is wrong.
  Defect,    ///< The simulator saw one.
  Broken,    ///< The driver crashed, hung or failed.
};

struct Difference {
  /// "out[3].y"
  std::string element;
  std::string found;
  std::string expected;
  /// It still holds what was put there to catch a missing write.
  bool isUnwritten = false;
};

struct OutputResult {
  /// The parameter's or the variable's, or else "argument 2".
  std::string name;
  /// "float4[64]"
  std::string type;
  std::uint32_t line = 0;
  /// These three count scalars.
  std::uint64_t count = 0;
  std::uint64_t differing = 0;
  std::uint64_t unwritten = 0;
  /// Whether it was compared, with the expected values or with another device's.
  bool isCompared = false;
  std::vector<Difference> firstDifferences;
  /// The first that only a test which is not strict lets pass.
  std::optional<Difference> excused;
  /// Of an output with no expected values.
  std::vector<std::string> firstValues;
  std::string savedAs;
  /// Kept only where it has no expected values or is to be saved.
  launch::Bytes data;
};

struct TestResult {
  std::string name;
  std::string kernel;
  std::uint32_t line = 0;
  /// Its index among the file's tests. Absent for a build that is itself the test.
  std::optional<std::size_t> test;
  Outcome outcome = Outcome::Error;
  /// Why, where the rest does not tell.
  std::string message;
  /// Likely causes of a wrong output.
  std::vector<std::string> hints;
  std::optional<device::Fault> fault;
  /// The arguments' and then the variables'.
  std::vector<OutputResult> outputs;
  /// The device with which what has no expected value was compared.
  std::string comparedWith;
  std::string printed;
  /// The test has no `expect_printf`.
  bool showsPrinted = true;
  std::vector<std::string> missingLines;
  std::vector<std::string> surplusLines;
  /// As in device::Results.
  std::string findings;
  /// The kernel's own time, and that of the whole request with its transfers.
  std::optional<double> kernelSeconds;
  std::optional<double> launchSeconds;
};

struct BuildResult {
  launch::Source source;
  bool succeeded = false;
  std::vector<compile::Diagnostic> diagnostics;
  double seconds = 0;
  /// Empty unless a test needs them to be known.
  std::vector<device::KernelInfo> kernels;
};

/// One launch file on one device.
struct FileResult {
  std::string file;
  /// For the caller to fill in.
  std::string device;
  /// One for each different set of options.
  std::vector<BuildResult> builds;
  std::vector<TestResult> tests;

  /// The worst of its tests', or Skipped if it has none.
  [[nodiscard]] Outcome outcome() const;
};

} // namespace lockstep::run
