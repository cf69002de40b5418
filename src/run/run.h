#pragma once

#include "device/session.h"
#include "launch/test_file.h"
#include "run/result.h"

#include <functional>
#include <set>

namespace lockstep::run {

struct Options {
  /// Parts of the names of the tests to run. Empty for all.
  std::vector<std::string> tests;
  /// They follow the file's own.
  std::vector<std::string> buildOptions;
  /// How many differences and values to list for each output.
  std::size_t mostListed = 8;

  /// The simulator is never to blame, and takes buffers and groups of any size.
  bool isSimulator = false;
  /// They replace those of each test.
  std::optional<std::set<DefectKind>> checks;
  unsigned threads = 0;
  /// What findings amount to, or nothing if the outputs still count. With none they are Undecided.
  std::function<std::optional<Outcome>(const std::string &findings)> judge;
};

/// Runs a file's tests and compares their outputs. Whatever goes wrong is in the result, and costs
/// only the tests that it touches. A file with no tests is just built.
[[nodiscard]] FileResult runFile(const launch::TestFile &file, const device::DeviceInfo &device,
                                 device::Session &session, const Options &options = {});

/// What to build for the tests that have these options of their own.
[[nodiscard]] launch::Source sourceFor(const launch::TestFile &file,
                                       const std::vector<std::string> &ownOptions,
                                       const device::DeviceInfo &device, const Options &options);

/// Gives a test the outcome and the message for a fault of its device.
void noteFault(const device::Fault &fault, bool isSimulator, TestResult &result);

/// The tests that `options` select, as indices.
[[nodiscard]] std::vector<std::size_t> selectedTests(const launch::TestFile &file,
                                                     const Options &options);

} // namespace lockstep::run
