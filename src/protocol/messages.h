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

// The rest pass only within the engine.

struct FileCompiled {
  std::vector<frontend::Program::Entry> selected;
  std::vector<std::string> allNames;
  std::map<std::string, std::string> unusedOptions;
};

struct FileFailed {
  std::string error;
};

/// `kernel` is an index into FileCompiled::selected.
struct StartKernel {
  std::size_t kernel = 0;
};

/// The arguments of some kernel, sent before it is checked.
struct KernelLowered {
  std::vector<std::string> scalars;
  std::vector<std::string> buffers;
  bool hasDynamicShared = false;
};

struct KernelChecked {
  std::size_t kernel = 0;
  verify::KernelResult result;
};

using Message = std::variant<Request, Progress, verify::KernelResult, Finished, FileCompiled,
                             FileFailed, StartKernel, KernelLowered, KernelChecked>;

/// Strings keep their bytes, whether or not those are UTF-8.
[[nodiscard]] std::string encode(const Message &message);
[[nodiscard]] Message decode(std::string_view bytes);

} // namespace lockstep::protocol
