#include "run/run.h"

#include "launch/syntax.h"
#include "run/requirements.h"
#include "run/trial.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <map>

namespace lockstep::run {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Whether the driver refused what it was asked, and did not fail at doing it.
bool isRefusal(const device::Fault &fault) {
  constexpr auto refusals = std::to_array<std::string_view>(
      {"CL_INVALID_ARG", "CL_INVALID_KERNEL", "CL_INVALID_WORK", "CL_INVALID_GLOBAL",
       "CL_INVALID_IMAGE", "CL_INVALID_MEM_OBJECT", "CL_INVALID_SAMPLER", "CL_INVALID_BUFFER_SIZE",
       "CL_IMAGE_FORMAT_NOT_SUPPORTED", "CUDA_ERROR_INVALID_VALUE", "CUDA_ERROR_NOT_FOUND",
       "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", "CUDA_ERROR_OUT_OF_MEMORY"});
  return std::ranges::any_of(refusals,
                             [&](std::string_view code) { return fault.detail.starts_with(code); });
}

class Runner {
public:
  Runner(const launch::TestFile &file, const device::DeviceInfo &device, device::Session &session,
         const Options &options)
      : file_(file), device_(device), session_(session), options_(options),
        result_{.file = file.path} {}

  FileResult run() && {
    const std::optional<std::string> unmet = unmetNeed(file_.requirements, device_);
    if (file_.tests.empty() && options_.tests.empty())
      testBuild(unmet);
    for (const std::size_t index : selectedTests(file_, options_)) {
      const launch::Test &test = file_.tests[index];
      TestResult &result =
          result_.tests.emplace_back(file_.labelOf(test), test.kernel, test.line, index);
      if (const auto why = unmet ? unmet : unmetNeed(test, device_, options_.isSimulator))
        conclude(result, Outcome::Skipped, *why);
      else
        guarded(result, [&] { runTest(test, result); });
    }
    return std::move(result_);
  }

private:
  struct Built {
    device::Build build;
    /// Thrown again for each test, since a build that hung once would do so again.
    std::exception_ptr failure;
  };

  static void conclude(TestResult &result, Outcome outcome, std::string message) {
    result.outcome = outcome;
    result.message = std::move(message);
  }

  template <class Action>
  void guarded(TestResult &result, const Action &action) const {
    try {
      action();
    } catch (const device::Failure &failure) {
      noteFault(failure.fault, options_.isSimulator, result);
    } catch (const launch::LineError &error) {
      result.line = error.line;
      conclude(result, Outcome::Error, error.what());
    } catch (const InputError &error) {
      conclude(result, Outcome::Error, error.what());
    } catch (const std::bad_alloc &) {
      conclude(result, Outcome::Error, "there is not enough memory for its data");
    }
  }

  const device::Build &build(const std::vector<std::string> &more) {
    const auto [place, isNew] = builds_.try_emplace(more);
    Built &built = place->second;
    if (isNew) {
      BuildResult &result = result_.builds.emplace_back(sourceFor(file_, more, device_, options_));
      const auto start = Clock::now();
      try {
        built.build = session_.build(
            result.source,
            {.kernels = std::ranges::any_of(file_.tests, needsParameters), .times = true});
        result.succeeded = built.build.program != nullptr;
        result.kernels = built.build.kernels;
        result.diagnostics = compile::readLog(built.build.log, result.source, !result.succeeded);
        std::erase_if(result.diagnostics, [&](const compile::Diagnostic &diagnostic) {
          return result.succeeded && diagnostic.severity == compile::Diagnostic::Severity::Remark;
        });
      } catch (const std::runtime_error &) {
        built.failure = std::current_exception();
      }
      result.seconds = secondsSince(start);
    }
    if (built.failure)
      std::rethrow_exception(built.failure);
    return built.build;
  }

  void testBuild(const std::optional<std::string> &unmet) {
    TestResult &result = result_.tests.emplace_back(file_.name.empty() ? "build" : file_.name);
    if (unmet) {
      conclude(result, Outcome::Skipped, *unmet);
      return;
    }
    guarded(result, [&] {
      const bool builds = build({}).program != nullptr;
      if (file_.expectsBuildFailure == true)
        conclude(result, builds ? Outcome::Failed : Outcome::Passed,
                 builds ? "it builds, but expect_build_fail is true"
                        : "it is rejected, as expected");
      else if (!builds)
        conclude(result, Outcome::Error, "the source does not build");
      else if (file_.expectsBuildFailure)
        conclude(result, Outcome::Passed, "it builds");
      else
        conclude(result, Outcome::Skipped, "it builds, but has no [test]");
    });
  }

  void runTest(const launch::Test &test, TestResult &result) {
    const device::Build &built = build(test.options);
    if (!built.program)
      throw InputError("the source does not build");
    Trial trial(file_, test, built.kernels, options_);
    const auto start = Clock::now();
    device::Results ran = built.program->run(trial.job());
    result.launchSeconds = secondsSince(start);
    result.kernelSeconds = ran.seconds;
    result.printed = std::move(ran.printed);
    result.findings = std::move(ran.findings);
    std::optional<Outcome> settled;
    if (!result.findings.empty())
      settled = options_.judge ? options_.judge(result.findings) : Outcome::Undecided;
    if (settled)
      result.outcome = *settled;
    else
      std::move(trial).judge(result);
  }

  const launch::TestFile &file_;
  const device::DeviceInfo &device_;
  device::Session &session_;
  const Options &options_;
  std::map<std::vector<std::string>, Built> builds_;
  FileResult result_;
};

} // namespace

Outcome FileResult::outcome() const {
  return tests.empty() ? Outcome::Skipped
                       : std::ranges::max_element(tests, {}, &TestResult::outcome)->outcome;
}

void noteFault(const device::Fault &fault, bool isSimulator, TestResult &result) {
  using enum device::Fault::Cause;
  result.fault = fault;
  result.message = std::format("the {} {}", isSimulator ? "simulator" : "driver", fault.describe());
  if (fault.cause == NoWorker || fault.cause == Missing ||
      (fault.cause == Error && isRefusal(fault)))
    result.outcome = Outcome::Error;
  else
    result.outcome = isSimulator ? Outcome::Undecided : Outcome::Broken;
  if (fault.blamesKernel) {
    result.outcome = Outcome::Failed;
    result.message = "the device stopped the kernel with " + fault.detail;
    result.hints.emplace_back("the simulator shows where");
  }
  if (fault.cause == Hang && !fault.detail.contains("memory"))
    result.hints.emplace_back("if it is only slow, raise --timeout");
  else if (result.outcome == Outcome::Broken && fault.cause != Garbage &&
           fault.stage == device::Stage::Launch)
    result.hints.emplace_back(
        "a kernel that leaves its arrays can do this; the simulator shows where");
}

std::vector<std::size_t> selectedTests(const launch::TestFile &file, const Options &options) {
  std::vector<std::size_t> selected;
  for (std::size_t index = 0; index < file.tests.size(); ++index) {
    const std::string label = file.labelOf(file.tests[index]);
    if (options.tests.empty() || std::ranges::any_of(options.tests, [&](const std::string &part) {
          return label.contains(part);
        }))
      selected.push_back(index);
  }
  return selected;
}

launch::Source sourceFor(const launch::TestFile &file, const std::vector<std::string> &ownOptions,
                         const device::DeviceInfo &device, const Options &options) {
  std::vector<std::string> own = ownOptions;
  if (options.isSimulator)
    own.append_range(file.simulatorOptions);
  launch::Source source = file.sourceWith(own);
  source.options.append_range(options.buildOptions);
  const auto isVersion = [](const std::string &word) { return word.starts_with("-cl-std"); };
  if (const auto version = languageOption(file.requirements, device);
      version && std::ranges::none_of(source.options, isVersion))
    source.options.push_back(*version);
  for (const std::size_t index : selectedTests(file, options))
    if (const launch::Test &test = file.tests[index];
        file.api == launch::Api::Cuda && test.options == ownOptions &&
        !std::ranges::contains(source.kernels, test.kernel))
      source.kernels.push_back(test.kernel);
  return source;
}

FileResult runFile(const launch::TestFile &file, const device::DeviceInfo &device,
                   device::Session &session, const Options &options) {
  return Runner(file, device, session, options).run();
}

} // namespace lockstep::run
