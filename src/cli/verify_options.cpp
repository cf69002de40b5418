#include "cli/verify_options.h"

#include "cli/option_parser.h"
#include "cli/option_values.h"
#include "cli/source_files.h"
#include "support/error.h"

#include <algorithm>

namespace lockstep::cli {
namespace {

constexpr std::uint64_t mostMegabytes = 1U << 24U;
constexpr std::uint64_t mostSharedBytes = 1U << 30U;
constexpr std::uint64_t widestWarp = 1U << 16U;
constexpr std::uint64_t widestSubGroup = 1024;
constexpr std::uint64_t mostInstances = 1U << 20U;

} // namespace

VerifyOptions::VerifyOptions(CLI::App &parser) {
  request_.jobs = usableCores();
  parser
      .add_option(
          "PATH", paths_,
          "Source files (.cl, .opencl, .clcpp, .cu, .cuh), launch files, or folders to search")
      ->type_name("");
  addLaunchOptions(parser);
  addCheckOptions(parser);
  addCompilerOptions(parser);
  addProjectOptions(parser);
  gpuverify_.addTo(parser, request_, sizes_);
  addRunOptions(parser);
}

void VerifyOptions::addLaunchOptions(CLI::App &parser) {
  launch::Family &launch = request_.check.launch;
  beginGroup(parser, "The launch (whatever is not given may have any value)");
  addValue(parser, "--block", "X[,Y[,Z]]", "Size of a work-group; * leaves a size open",
           [this](const std::string &text) { sizes_.setBlock(text); });
  addValue(parser, "--grid", "X[,Y[,Z]]", "Number of groups; * leaves a size open",
           [this](const std::string &text) { sizes_.setGrid(text); });
  addValue(parser, "--global-offset", "X[,Y[,Z]]", "OpenCL's global offset (default: 0)",
           [this](const std::string &text) { sizes_.setOffset(text); });
  addValue(parser, "--arg", "NAME=VALUE", "Pin a scalar argument",
           [&](const std::string &text) { parseAssignment(text, launch.arguments); });
  addValue(parser, "--size", "NAME=EXPR", "Length of a buffer in elements, such as 'out=B*T*C'",
           [this](const std::string &text) { parseAssignment(text, request_.compile.sizes); });
  addValue(parser, "--shared-bytes", "N", "Dynamic shared memory", [&](const std::string &text) {
    launch.sharedBytes = parseInteger(text, 0, mostSharedBytes);
  });
  addValue(parser, "--sub-group-size", "N", "Size of OpenCL's sub-groups",
           [&](const std::string &text) {
             launch.subGroupSize = parseInteger(text, 1, widestSubGroup);
           });
  addValue(parser, "--assume", "EXPR", "A precondition, such as 'pitch >= width'",
           [this](const std::string &text) { request_.compile.assumptions.push_back(text); });
}

void VerifyOptions::addCheckOptions(CLI::App &parser) {
  Checks &checks = request_.check.checks;
  beginGroup(parser, "What to check");
  addValue(parser, "--kernel", "NAME", "Only this kernel; may be repeated (default: all)",
           [this](const std::string &text) { request_.kernels.push_back(text); });
  addValue(parser, "--max-instances", "N",
           "Only so many instances and launches of a kernel in each file",
           [this](const std::string &text) {
             request_.mostInstances = parseInteger(text, 1, mostInstances);
           });
  addValue(parser, "--checks", "LIST",
           "Of race,divergence,out-of-bounds,assertion,overflow (default: all)",
           [&](const std::string &text) { checks.kinds = parseChecks(text); });
  parser.add_flag_callback(
      "--no-benign-tolerance", [&] { checks.tolerateBenignRaces = false; },
      "Report races between writes of the same value");
  parser.add_flag("--strict-overflow", checks.strictOverflow,
                  "Report a 32-bit index that only a huge size can wrap");
  addValue(parser, "--warp-sync", "N", "Take each N consecutive threads to run in lock-step",
           [&](const std::string &text) {
             checks.lockStepWidth = static_cast<std::uint32_t>(parseInteger(text, 1, widestWarp));
           });
  parser.add_flag("--ignore-launches", request_.compile.ignoreLaunches,
                  "Check for every launch, whatever host code and tests do");
  parser.add_flag("--ignore-invariants", request_.compile.ignoreInvariants,
                  "Pass over hand-written invariants");
}

void VerifyOptions::addCompilerOptions(CLI::App &parser) {
  std::vector<std::string> &flags = request_.compile.flags;
  const auto joinedTo = [&flags](const std::string &flag) {
    return [&flags, flag](const std::string &text) { flags.push_back(flag + text); };
  };
  const auto following = [&flags](const std::string &flag) {
    return [&flags, flag](const std::string &text) { flags.insert(flags.end(), {flag, text}); };
  };
  beginGroup(parser, "The compiler (one dash works too: -include, -std=, -cl-std=)");
  addValue(parser, "-D", "NAME[=VALUE]", "Define a macro", joinedTo("-D"));
  addValue(parser, "-U", "NAME", "Undefine a macro", joinedTo("-U"));
  addValue(parser, "-I", "DIR", "Search a folder for headers", joinedTo("-I"));
  addValue(parser, "--isystem", "DIR", "Search a folder for system headers", following("-isystem"));
  addValue(parser, "--include", "FILE", "Include a file first", following("-include"));
  addValue(parser, "--std", "STD", "C++ standard for CUDA, such as c++20", joinedTo("-std="));
  addValue(parser, "--cl-std", "STD", "OpenCL version, such as CL2.0", joinedTo("-cl-std="));
  addValue(parser, "--arch", "ARCH", "CUDA architecture (default: sm_80)",
           [this](const std::string &text) {
             request_.compile.arch = text;
             givesArchitecture_ = true;
           });
}

void VerifyOptions::addProjectOptions(CLI::App &parser) {
  beginGroup(parser, "The project (its files are found without these)");
  addValue(parser, "--project", "FILE", "Its lockstep.toml",
           [this](const std::string &text) { namedFiles_.projectFile = text; });
  addValue(parser, "-p,--compile-commands", "PATH",
           "Its compile_commands.json, or the folder of that",
           [this](const std::string &text) { namedFiles_.compileCommands = text; });
  addValue(parser, "--target", "NAME", "Only the compile commands of this CMake target",
           [this](const std::string &text) { namedFiles_.target = text; });
  addValue(parser, "--target-flag", "FLAG", "A -D, -U or -I for the files that have no command",
           [this](const std::string &text) { namedFiles_.targetFlags.push_back(text); });
  parser.add_flag("--record-preconditions", namedFiles_.recordsPreconditions,
                  "Add the inferred preconditions to lockstep.toml, for review");
  addValue(parser, "--baseline", "FILE", "Fail only on findings that are not in this file",
           [this](const std::string &text) {
             if (!writesBaseline_)
               baselineFile_ = text;
           });
  addValue(parser, "--write-baseline", "FILE", "Accept the present findings, and store them there",
           [this](const std::string &text) {
             baselineFile_ = text;
             writesBaseline_ = true;
           });
}

void VerifyOptions::addRunOptions(CLI::App &parser) {
  beginGroup(parser, "The run");
  addValue(parser, "--timeout", "SECONDS", "Time for each kernel (default: 60; 0: no limit)",
           [this](const std::string &text) { request_.timeoutSeconds = parseSeconds(text); });
  addValue(parser, "--memory-limit", "MB", "Memory for each kernel (default: 2048)",
           [this](const std::string &text) {
             request_.memoryMegabytes = parseInteger(text, 1, mostMegabytes);
           });
  addValue(parser, "-j,--jobs", "N", "Kernels to check at once (default: all cores)",
           [this](const std::string &text) { request_.jobs = parseInteger(text, 1, mostJobs); });
  parser.add_option("--fail-on", failOn_, "With 'defect', an undecided kernel gives status 0")
      ->check(CLI::IsMember({"defect", "unknown"}))
      ->option_text("defect|unknown");
  parser.add_flag_callback(
      "--no-cache", [this] { request_.reuseVerdicts = false; }, "Reuse no stored verdict");
  parser.add_flag("--skip-empty", skipsFilesWithoutKernels_,
                  "Pass over a named file that has no kernel, as in a folder");
  parser.add_flag_callback(
      "--brief", [this] { detail_ = Detail::Digest; },
      "Print a digest (default for a folder with many results)");
  parser.add_flag_callback(
      "--full", [this] { detail_ = Detail::Full; }, "Print each result in full, as it comes");
  addValue(parser, "--save-witness", "DIR", "Save each defect's input there, as a test for 'run'",
           [this](const std::string &text) {
             witnessFolder_ = text;
             request_.check.recordsReplays = true;
           });
  parser.add_flag("--self-check", request_.check.checksSelf,
                  "Test the prover's shortcuts against Z3 and the simulator (slow)");
  parser.add_flag("--timings", showsTimes_, "Give each kernel's time in the JSON");
}

Detail VerifyOptions::detail() const {
  const bool hasFolder = std::ranges::any_of(paths_, [](const std::string &path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
  });
  return detail_.value_or(hasFolder && !gpuverify_.silent() ? Detail::DigestIfMany : Detail::Full);
}

protocol::Request VerifyOptions::request() const {
  if (paths_.empty() && namedFiles_.target.empty())
    throw InputError("name the files or folders to check, as in: lockstep verify src");
  protocol::Request request = request_;
  if (gpuverify_.jsonMode() && !sizes_.empty())
    throw InputError("--json: the file gives each launch's sizes, so no option can");
  if (gpuverify_.jsonMode() && recordsPreconditions())
    throw InputError("--json: its launches belong to no project, so nothing can be recorded");
  naming("--global_size", [&] { sizes_.applyTo(request.check.launch); });
  gpuverify_.applyTo(request);
  return request;
}

std::vector<protocol::SourceFile>
VerifyOptions::launchesOf(const std::vector<protocol::SourceFile> &files) const {
  const std::vector<protocol::Invocation> invocations = gpuverify_.invocations(request_.kernels);
  std::vector<protocol::SourceFile> launches;
  for (const protocol::SourceFile &file : files)
    for (const protocol::Invocation &invocation : invocations) {
      protocol::SourceFile &launch = launches.emplace_back(file.path, file.discovered, invocation);
      launch.invocation.assumptions =
          sizes_.assumptions(request_.compile.language.value_or(languageOf(file.path)));
    }
  return launches;
}

} // namespace lockstep::cli
