#include "frontend/source/compile_file.h"

#include "frontend/source/command_line.h"
#include "frontend/source/opencl_device.h"
#include "frontend/source/option_source.h"
#include "frontend/source/preludes.h"
#include "launch/test_file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/source_words.h"
#include "support/text.h"

#include <clang/Basic/Version.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <format>

namespace lockstep::frontend {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t maxSourceMegabytes = 64;
constexpr std::uint64_t maxCachedHeaders = 32;

std::string readSource(const fs::path &file, Inputs &inputs) {
  const auto reject = [&](std::string_view why) {
    inputs.see(file, Inputs::unsteady);
    throw InputError(std::format("cannot read '{}': {}", file.string(), why));
  };
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(file, error);
  if (error)
    reject(error.message());
  if (bytes > maxSourceMegabytes << 20U)
    reject(std::format("it is larger than the limit of {} MiB", maxSourceMegabytes));
  const auto buffer = llvm::MemoryBuffer::getFile(file.string(), false, true, true);
  if (!buffer)
    reject(buffer.getError().message());
  llvm::StringRef text = (*buffer)->getBuffer();
  inputs.see(file, digestOf(text));
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    reject("it is encoded as UTF-16; save it as UTF-8");
  if (text.contains('\0'))
    reject("it is a binary file, not source text");
  // Clang would count the mark in the columns of the first line.
  text.consume_front("\xEF\xBB\xBF");
  if (text.trim().empty())
    throw EmptySource("the file is empty");
  return text.str();
}

/// Has the next line count as the first of this file.
std::string lineDirective(const std::string &path) {
  std::string directive = "\n\n#line 1 \"";
  llvm::raw_string_ostream(directive).write_escaped(path);
  return directive + "\"\n";
}

std::vector<std::string> join(const CommandLine &line, const std::vector<std::string> &prelude) {
  std::vector<std::string> arguments = line.base;
  arguments.insert(arguments.end(), prelude.begin(), prelude.end());
  arguments.insert(arguments.end(), line.user.begin(), line.user.end());
  return arguments;
}

std::uint64_t cacheKey(const CommandLine &line) {
  std::string key = clang::getClangFullVersion() + line.prelude + llvm::join(line.base, "\n");
  for (const Prelude &prelude : preludes())
    key += prelude.text;
  // Installing other headers replaces files, which changes the time of their folder.
  for (const std::string &folder : systemHeaderFolders()) {
    std::error_code absent;
    key += std::to_string(fs::last_write_time(folder, absent).time_since_epoch().count());
  }
  return llvm::xxh3_64bits(key);
}

/// The precompiled prelude, made now if need be. Empty if the cache cannot be written.
std::string cachedPrelude(const CommandLine &line) {
  llvm::SmallString<128> root;
  if (!llvm::sys::path::cache_directory(root))
    return {};
  const std::string folder = (root + "/lockstep/headers").str();
  // The pruning below touches only files with this prefix.
  std::string file = std::format("{}/llvmcache-{:016x}.pch", folder, cacheKey(line));
  if (llvm::sys::fs::exists(file))
    return file;
  if (llvm::sys::fs::create_directories(folder) || !llvm::sys::fs::can_write(folder))
    return {};
  llvm::CachePruningPolicy policy;
  policy.Interval = policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeFiles = maxCachedHeaders;
  llvm::pruneCache(folder, policy);
  return precompileHeader(line.base, line.prelude, file) ? file : std::string();
}

class FileCompiler {
public:
  FileCompiler(std::string path, std::string text, const CompileOptions &options,
               llvm::LLVMContext &context)
      : path_(std::move(path)), text_(std::move(text)), options_(options), context_(context) {}

  Compilation cuda() {
    const CommandLine line = cudaCommandLine(options_);
    const auto runWith = [&](const std::string &header) {
      return run(line, {"-include-pch", header, "-fno-validate-pch"});
    };
    if (const std::string header = cachedPrelude(line); !header.empty()) {
      Compilation result = runWith(header);
      if (!result.headerFailed)
        return result;
      std::error_code ignored;
      fs::remove(header, ignored);
    }
    // Still precompiled, so that the user's macros stay out of the headers as they do with a cache.
    llvm::SmallString<128> scratch;
    llvm::sys::fs::createUniquePath("lockstep-%%%%%%%%%%%%.pch", scratch, true);
    const llvm::FileRemover remover(scratch);
    if (precompileHeader(line.base, line.prelude, scratch.c_str()))
      return runWith(scratch.c_str());
    return run(line, {"-include", line.prelude});
  }

  /// Puts the program together as its host would.
  void assembleOpenCL() {
    isPart_ = unwrapRawStrings(text_);
    std::string start;
    for (const std::string &file : options_.preceding) {
      std::string part = readSource(file, *options_.inputs);
      unwrapRawStrings(part);
      start += lineDirective(file) + part;
    }
    if (!start.empty())
      text_ = start + lineDirective(path_) + text_;
    device_ = deviceFor(text_, options_.flags);
  }

  Compilation openCL(bool isCxx, std::string_view standard) {
    CommandLine line = openCLCommandLine(options_, isCxx, standard);
    if (device_)
      line.base.append_range(device_->flags);
    Compilation result = run(line, {"-include", line.prelude});
    if (device_)
      result.assumptions.push_back(device_->assumption);
    return result;
  }

  /// Drivers compile as 1.2 unless told otherwise. What that rejects may be meant for 2.0 or 3.0.
  Compilation openCLC() {
    Compilation old = openCL(false, "CL1.2");
    if (old.module || std::ranges::any_of(options_.flags, [](const std::string &flag) {
          return flag.starts_with("-cl-std=");
        }))
      return old;
    Compilation recent = openCL(false, "CL3.0");
    return recent.errors < old.errors ? std::move(recent) : std::move(old);
  }

  /// What an OpenCL program that fails may be waiting for from its host.
  [[nodiscard]] std::string adviceOn(const Compilation &failure) const {
    std::vector<std::string> macros;
    for (const std::string &name : failure.undeclaredNames)
      if (llvm::StringRef(name).upper() == name)
        macros.push_back(name + " = VALUE");
    std::string settings;
    if (isPart_ && !failure.undeclaredNames.empty())
      settings += "\n  after = [\"EACH FILE THAT THE HOST PUTS BEFORE THIS ONE\"]";
    if (!macros.empty())
      settings += "\n  macros = [{ " + llvm::join(macros, ", ") + " }]";
    if (settings.empty())
      return {};
    const std::string path =
        absolutePath(path_).lexically_proximate(absolutePath(options_.projectRoot));
    return "\nhelp: if the host supplies what is missing, say so in lockstep.toml:\n  [[file]]\n  "
           "path = \"" +
           path + '"' + settings;
  }

private:
  Compilation run(const CommandLine &line, const std::vector<std::string> &prelude) {
    std::vector<std::string> arguments = join(line, prelude);
    if (options_.ignoreContracts)
      arguments.insert(arguments.end(), {"-include", preludePath("no_contracts.h")});
    if (options_.invariantsAsCandidates)
      arguments.insert(arguments.end(), {"-include", preludePath("only_candidates.h")});
    Compilation result = runClang(arguments, path_, text_, options_, context_);
    if (result.launchesFromDevice) {
      arguments.emplace_back("-fgpu-rdc");
      result = runClang(arguments, path_, text_, options_, context_);
    }
    const bool mayLackGroups =
        text_.contains("cooperative_groups") && !text_.contains("cooperative_groups.h");
    if (!options_.gpuverify || result.module || (result.redefinedTypes.empty() && !mayLackGroups))
      return result;
    // These cannot be in the prelude, where they would clash with CUDA's own header.
    if (mayLackGroups)
      arguments.insert(arguments.end(), {"-include", preludePath("gpuverify_groups.h")});
    // GPUVerify had no C library, so its kernels define types such as `clock_t` their own way.
    for (const std::string &name : result.redefinedTypes)
      arguments.push_back(std::format("-D{0}=__own_{0}", name));
    Compilation renamed = runClang(arguments, path_, text_, options_, context_);
    return renamed.module ? std::move(renamed) : std::move(result);
  }

  std::string path_;
  std::string text_;
  std::optional<Device> device_;
  bool isPart_ = false;
  const CompileOptions &options_;
  llvm::LLVMContext &context_;
};

Compilation compileLeniently(const fs::path &file, std::string text, const CompileOptions &options,
                             llvm::LLVMContext &context) {
  FileCompiler compiler(file.string(), std::move(text), options, context);
  std::string extension = llvm::StringRef(file.extension().string()).lower();
  if (options.language == ir::Language::Cuda)
    extension = ".cu";
  else if (options.language == ir::Language::OpenCL && extension != ".clcpp")
    extension = ".cl";
  if (extension == ".opencl" || extension == ".program_test")
    extension = ".cl";
  if (extension.starts_with(".cl"))
    compiler.assembleOpenCL();
  Compilation result;
  if (extension == ".cu" || extension == ".cuh")
    result = compiler.cuda();
  else if (extension == ".cl")
    result = compiler.openCLC();
  else if (extension == ".clcpp")
    result = compiler.openCL(true, "CLC++2021");
  else
    throw InputError(std::format(
        "cannot tell the language of '{}': its name must end in .cl, .opencl, .clcpp, .cu or .cuh",
        file.string()));
  if (!result.module)
    throw InputError(result.diagnostics +
                     (extension.starts_with(".cl") ? compiler.adviceOn(result) : ""));
  for (Program::Entry &entry : result.entries)
    entry.assumptions.append_range(result.assumptions);
  return result;
}

} // namespace

Compilation compileFile(const fs::path &file, const CompileOptions &options,
                        llvm::LLVMContext &context) {
  checkOptionExpressions(options);
  std::string text = readSource(file, *options.inputs);
  if (launch::isProgramTest(file))
    text = launch::parseTestFile(file, text).source;
  return compileLeniently(file, std::move(text), options, context);
}

Compilation compileSource(const launch::Source &source, const DriverOptions &options,
                          llvm::LLVMContext &context) {
  if (source.text.size() > maxSourceMegabytes << 20U)
    throw InputError(
        std::format("the source is larger than the limit of {} MiB", maxSourceMegabytes));
  std::string text(withoutByteOrderMark(source.text));
  if (options.isLenient) {
    CompileOptions forProof = options.compile;
    forProof.purpose = ir::Purpose::Proof;
    Compilation result = compileLeniently(source.name, std::move(text), forProof, context);
    result.diagnostics.clear();
    return result;
  }
  if (options.defaultsToDevice)
    text.insert(0, "#pragma clang force_cuda_host_device begin\n#line 1\n");
  // To Clang a dash is its own standard input.
  const bool isUnnamed = source.name.empty() || source.name == "-";
  FileCompiler compiler(isUnnamed ? "<source>" : source.name, std::move(text), options.compile,
                        context);
  if (source.api == launch::Api::Cuda)
    return compiler.cuda();
  return compiler.openCL(options.standard.starts_with("CLC++"), options.standard);
}

} // namespace lockstep::frontend
