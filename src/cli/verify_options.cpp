#include "cli/verify_options.h"

#include "cli/option_values.h"
#include "support/error.h"
#include "support/text.h"

#include <array>
#include <functional>

#include <sched.h>

namespace lockstep::cli {
namespace {

constexpr std::uint64_t mostJobs = 512;
constexpr std::uint64_t mostMegabytes = 1U << 24U;
constexpr std::uint64_t mostSharedBytes = 1U << 30U;
constexpr std::uint64_t widestWarp = 1U << 16U;

/// GPUVerify's options that only tuned its internals. Those that end in `=` take a value.
constexpr auto ignoredOptions = std::to_array<std::string_view>({"--adversarial-abstraction",
                                                                 "--asymmetric-asserts",
                                                                 "--boogie-opt=",
                                                                 "--bugle-opt=",
                                                                 "--cruncher-opt=",
                                                                 "--debug",
                                                                 "--equality-abstraction",
                                                                 "--error-limit=",
                                                                 "--gen-smt2",
                                                                 "--infer-info",
                                                                 "--invariants-as-candidates",
                                                                 "--k-induction-depth=",
                                                                 "--keep-temps",
                                                                 "--no-barrier-access-checks",
                                                                 "--no-infer",
                                                                 "--no-inline",
                                                                 "--omit-infer=",
                                                                 "--opt-opt=",
                                                                 "--race-instrumenter=",
                                                                 "--solver=",
                                                                 "--vcgen-opt=",
                                                                 "--verbose",
                                                                 "--verify"});

using Reader = std::function<void(const std::string &)>;

void naming(const std::string &option, const std::function<void()> &read) {
  try {
    read();
  } catch (const InputError &error) {
    throw InputError(option + ": " + error.what());
  }
}

/// Adds an option whose value is read each time that it occurs, in the user's order.
void addValue(CLI::App &parser, const std::string &names, const std::string &placeholder,
              const std::string &help, Reader read) {
  const auto readNamed = [name = std::string(split(names, ',').front()),
                          read = std::move(read)](const std::string &value) {
    naming(name, [&] {
      if (trim(value).empty())
        throw InputError("the value is empty");
      read(value);
    });
  };
  parser.add_option_function<std::string>(names, readNamed, help)
      ->type_name(placeholder)
      ->trigger_on_parse();
}

void beginGroup(CLI::App &parser, const std::string &title) {
  parser.option_defaults()->group(title);
}

/// A second value would silently narrow what the user believes to be checked.
Reader sizesInto(std::optional<launch::OpenDim3> &sizes) {
  return [&sizes](const std::string &text) {
    const launch::OpenDim3 given = parseSizes(text);
    if (sizes && *sizes != given)
      throw InputError("a different size was already given");
    sizes = given;
  };
}

std::size_t usableCores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::clamp<std::size_t>(CPU_COUNT(&cores), 1, mostJobs);
}

} // namespace

VerifyOptions::VerifyOptions(CLI::App &parser) {
  request_.jobs = usableCores();
  parser.add_option("PATH", paths_, "Source files (.cl, .clcpp, .cu, .cuh), or folders to search")
      ->required()
      ->type_name("");
  addLaunchOptions(parser);
  addCheckOptions(parser);
  addCompilerOptions(parser);
  addGpuVerifyOptions(parser);
  addRunOptions(parser);
}

void VerifyOptions::addLaunchOptions(CLI::App &parser) {
  launch::Family &launch = request_.check.launch;
  beginGroup(parser, "The launch (whatever is not given may have any value)");
  addValue(parser, "--block", "X[,Y[,Z]]", "Size of a work-group; * leaves a size open",
           sizesInto(launch.block));
  addValue(parser, "--grid", "X[,Y[,Z]]", "Number of groups; * leaves a size open",
           sizesInto(launch.grid));
  addValue(parser, "--global-offset", "X[,Y[,Z]]", "OpenCL's global offset (default: 0)",
           [&](const std::string &text) { launch.globalOffset = parseOffsets(text); });
  addValue(parser, "--arg", "NAME=VALUE", "Pin a scalar argument",
           [&](const std::string &text) { parseAssignment(text, launch.arguments); });
  addValue(parser, "--size", "NAME=EXPR", "Length of a buffer in elements, such as 'out=B*T*C'",
           [this](const std::string &text) { parseAssignment(text, request_.compile.sizes); });
  addValue(parser, "--shared-bytes", "N", "Dynamic shared memory", [&](const std::string &text) {
    launch.sharedBytes = parseInteger(text, 0, mostSharedBytes);
  });
  addValue(parser, "--assume", "EXPR", "A precondition, such as 'pitch >= width'",
           [this](const std::string &text) { request_.compile.assumptions.push_back(text); });
}

void VerifyOptions::addCheckOptions(CLI::App &parser) {
  Checks &checks = request_.check.checks;
  beginGroup(parser, "What to check");
  addValue(parser, "--kernel", "NAME", "Only this kernel; may be repeated (default: all)",
           [this](const std::string &text) { request_.kernels.push_back(text); });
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
           [this](const std::string &text) { request_.compile.arch = text; });
}

void VerifyOptions::addGpuVerifyOptions(CLI::App &parser) {
  launch::Family &launch = request_.check.launch;
  const auto addSpelling = [&](const std::string &names, const std::string &help, Reader read) {
    addValue(parser, names, "[X,Y,Z]", help,
             [this, read = std::move(read)](const std::string &text) {
               request_.compile.gpuverify = true;
               read(text);
             });
  };
  beginGroup(parser, "GPUVerify's spellings (its sizes imply --gpuverify)");
  parser.add_flag("--gpuverify", request_.compile.gpuverify,
                  "Supply what its prelude did, and allow a block of any size");
  addSpelling("--local_size,--blockDim", "As --block", sizesInto(launch.block));
  addSpelling("--num_groups,--gridDim", "As --grid", sizesInto(launch.grid));
  addSpelling("--global_size", "Number of threads in all", sizesInto(globalSize_));
  addSpelling("--global_offset", "As --global-offset",
              [&](const std::string &text) { launch.globalOffset = parseOffsets(text); });
  parser.add_flag_callback(
      "--only-intra-group", [this] { request_.check.checks.racesBetweenGroups = false; },
      "Do not look for races between groups");
  parser.add_flag("--only-divergence", onlyDivergence_, "As --checks divergence");
  parser.add_flag("--check-array-bounds", checkArrayBounds_, "Add out-of-bounds to the checks");
  addValue(parser, "--clang-opt", "FLAGS", "Pass flags to Clang", [this](const std::string &text) {
    for (const std::string_view flag : split(text, ' '))
      if (!flag.empty())
        request_.compile.flags.emplace_back(flag);
  });

  beginGroup(parser, "");
  for (const std::string_view name : ignoredOptions) {
    if (name.ends_with('='))
      addValue(parser, std::string(name.substr(0, name.size() - 1)), "", "", [](const auto &) {});
    else
      parser.add_flag(std::string(name));
  }
}

void VerifyOptions::addRunOptions(CLI::App &parser) {
  beginGroup(parser, "The run");
  addValue(parser, "--timeout", "SECONDS", "Time for each kernel (default: 60)",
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
  parser.add_flag("--no-cache", "Reuse no stored verdict (none are stored at present)");
}

protocol::Request VerifyOptions::request() const {
  protocol::Request request = request_;
  request.check.anyBlockSize = request.compile.gpuverify;

  launch::Family &launch = request.check.launch;
  naming("--global_size", [&] {
    if (!globalSize_)
      return;
    if (launch.grid)
      throw InputError("the number of groups was given too");
    launch.grid = groupsOf(*globalSize_, launch.block);
  });

  std::set<DefectKind> &kinds = request.check.checks.kinds;
  if (onlyDivergence_) {
    if (!kinds.contains(DefectKind::Divergence))
      throw InputError("--only-divergence: --checks leaves out divergence");
    kinds = {DefectKind::Divergence};
  }
  if (checkArrayBounds_)
    kinds.insert(DefectKind::OutOfBounds);
  return request;
}

} // namespace lockstep::cli
