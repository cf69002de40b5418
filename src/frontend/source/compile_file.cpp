#include "frontend/source/compile_file.h"

#include "frontend/source/command_line.h"
#include "frontend/source/header_cache.h"
#include "frontend/source/opencl_device.h"
#include "frontend/source/option_source.h"
#include "frontend/source/preludes.h"
#include "frontend/source/switches.h"
#include "launch/test_file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/source_words.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <format>

namespace lockstep::frontend {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t maxSourceMegabytes = 64;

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

class FileCompiler {
public:
  FileCompiler(std::string path, std::string text, const CompileOptions &options,
               llvm::LLVMContext &context)
      : path_(std::move(path)), text_(std::move(text)), options_(options), context_(context) {}

  Compilation cuda() {
    CommandLine line = cudaCommandLine(options_);
    // Precompiled even with no cache, so that the user's macros always stay out of the headers.
    const PrecompiledPrelude prelude(line);
    Compilation plain = run(line, prelude.bytes());
    std::vector<std::string> flags;
    for (const std::string &name : neededSwitches(plain))
      if (!std::ranges::contains(line.user, "-U" + name))
        flags.push_back("-D" + name);
    if (flags.empty())
      return plain;
    line.user.append_range(flags);
    Compilation switched = run(line, prelude.bytes());
    switched.assumptions.push_back("it is built with " + join(flags, " ") +
                                   ", without which it does not compile");
    return switched.module ? std::move(switched) : std::move(plain);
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
    Compilation result = run(line, {});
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
  Compilation run(const CommandLine &line, std::string_view precompiled) {
    std::vector<std::string> arguments = line.base;
    if (precompiled.empty())
      arguments.insert(arguments.end(), {"-include", line.prelude});
    arguments.append_range(line.user);
    if (options_.ignoreContracts)
      arguments.insert(arguments.end(), {"-include", preludePath("no_contracts.h")});
    if (options_.invariantsAsCandidates)
      arguments.insert(arguments.end(), {"-include", preludePath("only_candidates.h")});
    Compilation result = runClang(arguments, precompiled, path_, text_, options_, context_);
    if (result.launchesFromDevice) {
      arguments.emplace_back("-fgpu-rdc");
      result = runClang(arguments, precompiled, path_, text_, options_, context_);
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
    Compilation renamed = runClang(arguments, precompiled, path_, text_, options_, context_);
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
