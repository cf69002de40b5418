#pragma once

#include "frontend/compiler.h"
#include "verify/check_kernel.h"
#include "verify/result.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// What the processes of a run say to each other. The command line sends the engine one Request,
/// and gets Progress and results, in their final order, until Finished.
namespace lockstep::protocol {

/// Arguments given by position, scalars and arrays each counted by themselves. Samplers count as
/// scalars and images as arrays. Those that are absent, or past the end of a list, are open.
struct PositionalArguments {
  /// As typed. `0x...` gives the bits of any type, a vector's or struct's first byte lowest.
  std::vector<std::optional<std::string>> scalars;
  std::vector<std::optional<std::uint64_t>> arrayBytes;
  /// For each argument of the kernel whether it is an array, if the launch says.
  std::optional<std::vector<bool>> isArray;
};

/// What a test in a launch file says of an argument, but for the contents of memory.
struct TestArgument {
  std::string name;
  std::optional<std::size_t> position;
  launch::Operand::Kind kind = launch::Operand::Kind::Value;
  std::uint64_t bytes = 0;
  std::vector<std::uint8_t> value;
  /// The `name` of another.
  std::string sameAs;
};

/// What one launch of a file adds to the options of the whole run.
struct Invocation {
  /// Both are copied to each result.
  std::string label;
  std::vector<std::size_t> entries;
  /// Empty for every kernel.
  std::string kernel;
  bool kernelMustExist = false;
  std::vector<std::string> flags;
  std::vector<std::string> assumptions;
  /// Replaces that of the run.
  std::optional<launch::Family> launch;
  PositionalArguments arguments;
  std::vector<std::string> notes;
  /// Present if the launch is a test's.
  std::optional<std::vector<TestArgument>> testArguments;
  /// Kernels to leave out, with all their instances.
  std::vector<std::string> passedOver;
};

/// How its project compiles a file. The user's options win over all of it.
struct Build {
  std::string root;
  std::vector<std::string> flags;
  /// Empty for the default.
  std::string arch;
  bool isCuda = false;
  std::vector<std::string> preceding;
  std::vector<std::string> instances;
  /// Names this among several builds of the file.
  std::string macros;
  /// What was taken for granted in working this out.
  std::vector<std::string> assumptions;
};

/// A file is listed once for each of its builds and launches.
struct SourceFile {
  std::string path;
  /// Found in a folder, so it need not hold a kernel.
  bool discovered = false;
  Invocation invocation;
  Build build;
};

/// Which results an entry of a project file is about. A part that is empty fits all.
struct Selector {
  KernelPattern kernels;
  /// Whole words of a launch's label, in which folders do not count.
  std::string site;
  /// Whole words of Build::macros.
  std::string macros;

  [[nodiscard]] bool matches(std::string_view kernel, const std::string &file,
                             std::string_view launch, std::string_view build) const;
};

struct LaunchRule {
  launch::Family launch;
  /// Indices into CompileOptions::kernelOptions.
  std::vector<std::size_t> options;
  std::string label;
  std::string origin;
};

/// Where rules disagree the later wins, and the user's options win over all.
struct KernelRule {
  Selector selector;
  LaunchRule common;
  /// Each is checked by itself.
  std::vector<LaunchRule> launches;
};

struct Request {
  std::vector<SourceFile> files;
  /// Empty for every kernel.
  std::vector<std::string> kernels;
  frontend::CompileOptions compile;
  /// Its deadline is set for each kernel from `timeoutSeconds`.
  verify::KernelOptions check;
  double timeoutSeconds = 60;
  std::uint64_t memoryMegabytes = 2048;
  std::size_t jobs = 1;
  std::vector<KernelRule> rules;
  /// How many instances and launches of a definition to check in each file. Zero for all.
  std::size_t mostInstances = 0;
  bool reuseVerdicts = true;
};

/// In kernels, where a file that is not yet compiled counts as one.
struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
};

struct Finished {
  std::vector<std::string> errors;
  /// Whether the prover was given any kernel.
  bool checkedAny = false;
};

/// Places in the code of host programs. It takes the place of a Request, and the engine sends it
/// back with the frames filled in.
struct HostPlaces {
  struct Place {
    std::string module;
    /// As the module's file has it.
    std::uint64_t address = 0;
    /// The innermost first, where calls were inlined. Empty if nothing is known.
    std::vector<verify::Frame> frames;
  };
  std::vector<Place> places;
};

// The rest pass only within the engine.

/// One kernel under one launch.
struct Subject {
  frontend::Program::Entry entry;
  /// The same for all instances of a kernel, in whichever file they are made.
  std::string definition;
  std::string launch;
  std::vector<std::string> assumptions;
};

/// Inputs, in a form that is quick to decode.
struct InputList {
  std::vector<std::pair<std::string, std::string>> paths;
  std::vector<std::pair<std::string, std::vector<std::string>>> searches;
};

struct FileCompiled {
  /// Empty unless it failed.
  std::string error;
  std::vector<Subject> selected;
  std::vector<std::string> allNames;
  /// The definitions that have code here, whether or not they are selected.
  std::vector<std::string> instantiated;
  std::map<std::string, std::string> unusedOptions;
  InputList inputs;
};

/// Here and below, `kernel` is an index into FileCompiled::selected.
struct StartKernel {
  std::size_t kernel = 0;
};

/// Sent before a kernel is checked, and answered by Proceed.
struct KernelLowered {
  std::size_t kernel = 0;
  std::string fingerprint;
  std::vector<std::string> scalars;
  std::vector<std::string> buffers;
  bool hasDynamicShared = false;
};

struct Proceed {
  std::size_t kernel = 0;
  /// False if the result is known from elsewhere.
  bool isWanted = true;
};

struct KernelChecked {
  std::size_t kernel = 0;
  verify::KernelResult result;
  /// When a limit on time or memory ended the check, in seconds since 1970.
  std::optional<std::int64_t> cutShortAt;
  bool crashed = false;
  /// It comes from an earlier run.
  bool isStored = false;
};

/// All that was learnt of a file. The lists have an element for each subject.
struct FileRecord {
  FileCompiled compiled;
  std::vector<KernelLowered> lowered;
  std::vector<KernelChecked> checked;
};

using Message =
    std::variant<Request, Progress, verify::KernelResult, Finished, FileCompiled, StartKernel,
                 KernelLowered, Proceed, KernelChecked, FileRecord, HostPlaces>;

/// Strings keep their bytes, whether or not those are UTF-8.
[[nodiscard]] std::string encode(const Message &message);
[[nodiscard]] Message decode(std::string_view bytes);

} // namespace lockstep::protocol
