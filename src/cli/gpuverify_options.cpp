#include "cli/gpuverify_options.h"

#include "cli/compiler_flags.h"
#include "cli/option_parser.h"
#include "cli/option_values.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

namespace lockstep::cli {
namespace {

using protocol::Invocation;

constexpr std::string_view groupTitle = "GPUVerify's options (its sizes imply --gpuverify)";

/// Options that tuned GPUVerify's internals or its log, or that only made it check less than
/// Lockstep does anyway. Those that end in `=` take a value.
constexpr auto idleOptions = std::to_array<std::string_view>({"--adversarial-abstraction",
                                                              "--asymmetric-asserts",
                                                              "--boogie-opt=",
                                                              "--bugle-opt=",
                                                              "--cache=",
                                                              "--cruncher-opt=",
                                                              "--debug",
                                                              "--equality-abstraction",
                                                              "--error-limit=",
                                                              "--findbugs",
                                                              "--gen-smt2",
                                                              "--infer-info",

                                                              "--k-induction-depth=",
                                                              "--keep-temps",
                                                              "--loop-unwind=",
                                                              "--math-int",
                                                              "--no-barrier-access-checks",
                                                              "--no-constant-write-checks",
                                                              "--no-infer",
                                                              "--no-inline",
                                                              "--omit-infer=",
                                                              "--opt-opt=",
                                                              "--race-instrumenter=",
                                                              "--solver=",
                                                              "--time",
                                                              "--time-as-csv=",
                                                              "--verbose",
                                                              "--verify"});

struct RefusedOption {
  std::string_view name;
  std::string_view why;
};

constexpr std::string_view noStages =
    "Lockstep writes no LLVM or Boogie files to stop at; drop the option to get a verdict";
constexpr auto refusedOptions = std::to_array<RefusedOption>({
    {.name = "--boogie-file=",
     .why =
         "Lockstep reads no Boogie; state the file's facts with __requires, __axiom or --assume"},
    {.name = "--only-log",
     .why = "the kernel would be called verified with its races unchecked; to leave them out "
            "openly, use --checks divergence,assertion"},
    {.name = "--stop-at-opt", .why = noStages},
    {.name = "--stop-at-gbpl", .why = noStages},
    {.name = "--stop-at-bpl", .why = noStages},
    {.name = "--stop-at-cbpl", .why = noStages},
});

void addFromTable(CLI::App &parser, std::string_view entry, const std::function<void()> &act) {
  const std::string name(entry.substr(0, entry.find('=')));
  if (entry.ends_with('='))
    addValue(parser, name, "", "", [act](const std::string &) { act(); });
  else
    parser.add_flag_callback(name, [name, act] { naming(name, act); });
}

void addCompilerOptions(CLI::App &parser, frontend::CompileOptions &compile) {
  CLI::Option *opencl = parser.add_flag_callback(
      "--opencl", [&] { compile.language = ir::Language::OpenCL; }, "Take every file as OpenCL");
  parser
      .add_flag_callback(
          "--cuda", [&] { compile.language = ir::Language::Cuda; }, "Take every file as CUDA")
      ->excludes(opencl);
  parser.add_flag_callback(
      "--only-requires", [&] { compile.ignoreInvariants = true; }, "As --ignore-invariants");
  parser.add_flag_callback(
      "--no-annotations", [&] { compile.ignoreInvariants = compile.ignoreContracts = true; },
      "Pass over invariants, __requires and __ensures");
  parser.add_flag("--invariants-as-candidates", compile.invariantsAsCandidates,
                  "Drop an invariant that is not proved, instead of reporting it");
  addValue(parser, "--pointer-bitwidth", "64", "Only 64 is possible", [](const std::string &text) {
    if (text != "64")
      throw InputError("pointers and size_t have 64 bits here, and a proof for those need not hold "
                       "for another width; drop the option to check a 64-bit device");
  });
}

/// The first element of `NAME,v1,v2` and the rest, where `*` is absent.
std::pair<std::string, std::vector<std::optional<std::string>>> parseList(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (std::ranges::any_of(parts, [](std::string_view part) { return trim(part).empty(); }))
    throw InputError(std::format("'{}' is not a kernel's name followed by values or *", text));
  std::vector<std::optional<std::string>> values;
  for (const std::string_view part : parts | std::views::drop(1))
    values.push_back(trim(part) == "*" ? std::nullopt : std::optional(std::string(trim(part))));
  return {std::string(trim(parts.front())), std::move(values)};
}

/// An option that is given once for a kernel goes with each use of the other.
Invocation nth(const std::vector<Invocation> &uses, std::size_t index) {
  return uses.empty() ? Invocation{} : uses[std::min(index, uses.size() - 1)];
}

} // namespace

void GpuVerifyOptions::addTo(CLI::App &parser, protocol::Request &request, LaunchSizes &sizes) {
  beginGroup(parser, std::string(groupTitle));
  parser.add_flag("--gpuverify", request.compile.gpuverify,
                  "Supply what its prelude did, and allow a block of any size");
  addLaunchOptions(parser, request, sizes);
  addCheckOptions(parser, request);
  addCompilerOptions(parser, request.compile);
  addValue(parser, "--clang-opt,--clang-options", "FLAGS", "Pass flags to Clang",
           [&](const std::string &text) {
             // A flag's value may come in the next use of the option.
             const std::string line = std::exchange(openFlag_, "") + " " + text;
             if (needsValue(trim(line))) {
               openFlag_ = line;
               return;
             }
             const CompilerFlags flags = sortCompilerFlags(line);
             if (!flags.unknown.empty())
               throw InputError(std::format("'{}' is not supported; drop it if it does not change "
                                            "what the kernel means",
                                            flags.unknown.front()));
             request.compile.flags.append_range(flags.kept);
           });
  addLaunchFileOptions(parser);
  parser.add_flag("--silent", silent_, "Print no proof that holds without a bound");

  beginGroup(parser, "");
  // It mostly tuned internals, but two of its flags ask for more checks.
  addValue(parser, "--vcgen-opt", "", "", [&](const std::string &text) {
    checkArrayBounds_ = checkArrayBounds_ || text.contains("checkArrayBounds");
    if (text.contains("noBenign"))
      request.check.checks.tolerateBenignRaces = false;
  });
  for (const std::string_view entry : idleOptions)
    addFromTable(parser, entry, [] {});
  for (const RefusedOption &option : refusedOptions)
    addFromTable(parser, option.name, [&option] { throw InputError(std::string(option.why)); });
}

void GpuVerifyOptions::addLaunchOptions(CLI::App &parser, protocol::Request &request,
                                        LaunchSizes &sizes) {
  const auto addSize = [&](const std::string &names, const std::string &help, auto set) {
    addValue(parser, names, "[X,Y,Z]", help, [&request, &sizes, set](const std::string &text) {
      request.compile.gpuverify = true;
      (sizes.*set)(text);
    });
  };
  addSize("--local_size,--blockDim", "As --block", &LaunchSizes::setBlock);
  addSize("--num_groups,--gridDim", "As --grid", &LaunchSizes::setGrid);
  addSize("--global_size", "Number of threads in all", &LaunchSizes::setGlobalSize);
  addSize("--global_offset", "As --global-offset", &LaunchSizes::setOffset);
  addValue(parser, "--kernel-args", "K,V,...", "Check kernel K with these scalar arguments, or *",
           [this](const std::string &text) {
             auto [kernel, values] = parseList(text);
             for (const std::optional<std::string> &value : values)
               if (value && value->find_first_of("xX") == 1 && !isHexadecimal(*value))
                 throw InputError(std::format("'{}' is not hexadecimal", *value));
             positional_[kernel].scalars.push_back(
                 {.label = "--kernel-args=" + text, .arguments = {.scalars = std::move(values)}});
           });
  addValue(parser, "--kernel-arrays", "K,N,...", "Check kernel K with arrays of N bytes, or *",
           [this](const std::string &text) {
             const auto [kernel, values] = parseList(text);
             Invocation use{.label = "--kernel-arrays=" + text};
             for (const std::optional<std::string> &value : values)
               use.arguments.arrayBytes.push_back(value.transform(parseBytes));
             positional_[kernel].arrays.push_back(std::move(use));
           });
}

void GpuVerifyOptions::addCheckOptions(CLI::App &parser, protocol::Request &request) {
  parser.add_flag_callback(
      "--only-intra-group", [&] { request.check.checks.racesBetweenGroups = false; },
      "Do not look for races between groups");
  parser.add_flag("--only-divergence", onlyDivergence_, "As --checks divergence");
  parser.add_flag("--check-array-bounds", checkArrayBounds_, "Add out-of-bounds to the checks");
}

void GpuVerifyOptions::addLaunchFileOptions(CLI::App &parser) {
  CLI::Option *json = parser.add_flag("--json", json_, "Each PATH is a JSON file of launches");
  CLI::Option *list =
      parser.add_flag("--list-intercepted", mode_.onlyList, "List the launches, and check none");
  addValue(parser, "--verify-intercepted", "N", "Check only entry N, counted from 0",
           [this](const std::string &text) {
             const std::size_t entry = parseInteger(text, 0, largestSize);
             if (mode_.onlyEntry.value_or(entry) != entry)
               throw InputError("a different entry was already given");
             mode_.onlyEntry = entry;
           });
  CLI::Option *one = parser.get_option("--verify-intercepted")->needs(json);
  list->needs(json)->excludes(one);
  parser.add_flag("--verify-all-intercepted", "Check every entry (the default)")
      ->needs(json)
      ->excludes(list, one);
}

void GpuVerifyOptions::applyTo(protocol::Request &request) const {
  if (!openFlag_.empty())
    throw InputError(std::format("--clang-opt: '{}' needs a value", trim(openFlag_)));
  if (json_) {
    if (!positional_.empty() || request.compile.language == ir::Language::Cuda)
      throw InputError("--json: the file gives each launch's language and arguments, so --cuda, "
                       "--kernel-args and --kernel-arrays cannot be used");
    request.compile.gpuverify = true;
    request.compile.language = ir::Language::OpenCL;
  }
  request.check.anyBlockSize = request.compile.gpuverify;
  request.kernels.append_range(std::views::keys(positional_));

  std::set<DefectKind> &kinds = request.check.checks.kinds;
  if (onlyDivergence_) {
    if (!kinds.contains(DefectKind::Divergence))
      throw InputError("--only-divergence: --checks leaves out divergence");
    kinds = {DefectKind::Divergence};
  }
  if (checkArrayBounds_)
    kinds.insert(DefectKind::OutOfBounds);
}

std::vector<Invocation> GpuVerifyOptions::invocations(const std::vector<std::string> &named) const {
  if (positional_.empty())
    return {Invocation{}};
  std::vector<Invocation> all;
  for (const auto &[kernel, uses] : positional_) {
    const std::size_t scalars = uses.scalars.size();
    const std::size_t arrays = uses.arrays.size();
    if (scalars != arrays && std::min(scalars, arrays) > 1)
      throw InputError(std::format("'{}' has {} --kernel-args and {} --kernel-arrays; give as many "
                                   "of each, or a single one for all launches",
                                   kernel, scalars, arrays));
    for (std::size_t index = 0; index < std::max(scalars, arrays); ++index) {
      Invocation &launch = all.emplace_back(nth(uses.scalars, index));
      Invocation sized = nth(uses.arrays, index);
      launch.kernel = kernel;
      launch.label = std::string(trim(launch.label + " " + sized.label));
      launch.arguments.arrayBytes = std::move(sized.arguments.arrayBytes);
    }
  }
  for (const std::string &kernel : named)
    if (!std::ranges::contains(all, kernel, &Invocation::kernel))
      all.push_back({.kernel = kernel});
  return all;
}

std::optional<JsonMode> GpuVerifyOptions::jsonMode() const {
  return json_ ? std::optional(mode_) : std::nullopt;
}

void expandAbbreviations(const CLI::App &parser, std::vector<std::string> &arguments) {
  for (std::string &argument :
       std::ranges::subrange(arguments.begin(), std::ranges::find(arguments, "--"))) {
    if (!argument.starts_with("--"))
      continue;
    const std::string typed = argument.substr(2, argument.find('=') - 2);
    const auto begins = [&](const std::string &name) { return name.starts_with(typed); };
    const std::vector<const CLI::Option *> matches =
        parser.get_options([&](const CLI::Option *option) {
          return std::ranges::any_of(option->get_lnames(), begins);
        });
    if (matches.size() == 1 &&
        (matches[0]->get_group().empty() || matches[0]->get_group() == groupTitle))
      argument.replace(2, typed.size(), *std::ranges::find_if(matches[0]->get_lnames(), begins));
  }
}

} // namespace lockstep::cli
