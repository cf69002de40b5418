#include "frontend/source/command_line.h"

#include "frontend/source/preludes.h"
#include "frontend/source/system_headers.h"
#include "support/error.h"
#include "support/safe_flags.h"

#include <llvm/TargetParser/Host.h>

namespace lockstep::frontend {
namespace {

std::vector<std::string> commonArguments() {
  return {"-ferror-limit", "10", "-discard-value-names", "-debug-info-kind=standalone",
          "-fdebug-compilation-dir=.",
          // These keep the IR as plain as the source.
          "-disable-lifetime-markers", "-relaxed-aliasing", "-fno-strict-return",
          "-ffp-contract=off", "-D__LOCKSTEP__=1", "-internal-isystem", preludePath("include")};
}

/// Each flag lets pass an error for Clang that some vendor's compiler does not make one. Warnings
/// are wanted only where Clang stands in for a driver.
std::vector<std::string> diagnosticFlags(const CompileOptions &options) {
  if (options.purpose == ir::Purpose::Run)
    return {"-Wno-error=c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
            "-Wno-error=incompatible-pointer-types", "-Wno-error=parentheses"};
  return {"-w",
          "-Wno-c++11-narrowing",
          "-Wno-register",
          "-Wno-reserved-user-defined-literal",
          "-Wno-int-conversion",
          "-Wno-implicit-int",
          "-Wno-incompatible-pointer-types",
          "-Wno-return-mismatch",
          "-Wno-parentheses",
          "-Wno-dynamic-exception-spec",
          "-Wno-missing-template-arg-list-after-template-kw",
          "-Wno-invalid-constexpr",
          "-Wno-invalid-specialization",
          "-Wno-elaborated-enum-class",
          "-Wno-dtor-typedef"};
}

/// Defined after the prelude, so that one precompiled header serves either way.
std::string hintMacro(const CompileOptions &options) {
  return options.ignoreInvariants ? "-D__LOCKSTEP_HINT(...)=((void)0)"
                                  : "-D__LOCKSTEP_HINT(...)=(__VA_ARGS__)";
}

/// Whether the CUDA, C or C++ headers may test a macro: the user's own names mean nothing to them.
bool configuresHeaders(std::string_view macro) {
  return macro.starts_with('_') || macro.starts_with("CUDA") || macro.starts_with("NDEBUG");
}

} // namespace

CommandLine openCLCommandLine(const CompileOptions &options, bool isCxx,
                              std::string_view standard) {
  CommandLine line{commonArguments(),
                   preludePath(options.gpuverify ? "gpuverify_opencl.h" : "lockstep_opencl.h"),
                   diagnosticFlags(options)};
  line.base.insert(line.base.end(),
                   {"-triple", "spir64-unknown-unknown", "-x", isCxx ? "clcpp" : "cl",
                    "-cl-std=" + std::string(standard), "-finclude-default-header",
                    "-fdeclare-opencl-builtins", "-fno-threadsafe-statics", "-internal-isystem",
                    clangHeaderFolder(), "-D__IMAGE_SUPPORT__=1"});
  line.user.push_back(hintMacro(options));
  // One command may check files of both languages.
  for (const std::string &flag : safeClangFlags(options.flags))
    if (!flag.starts_with("-std="))
      line.user.push_back(flag);
  return line;
}

CommandLine cudaCommandLine(const CompileOptions &options) {
  if (!options.arch.starts_with("sm_"))
    throw InputError("unknown architecture '" + options.arch + "': write it like sm_80");
  CommandLine line{commonArguments(),
                   preludePath(options.gpuverify ? "gpuverify_cuda.h" : "lockstep_cuda.h"),
                   diagnosticFlags(options)};
  line.base.insert(line.base.end(),
                   {"-triple", "nvptx64-nvidia-cuda", "-aux-triple", llvm::sys::getProcessTriple(),
                    "-x", "cuda", "-fcuda-is-device", "-target-cpu", options.arch,
                    "-target-feature", "+ptx88", "-target-sdk-version=12.9", "-fgnuc-version=4.2.1",
                    "-fno-threadsafe-statics", "-fcxx-exceptions", "-fexceptions",
                    "-nostdsysteminc", "-nobuiltininc"});
  for (const std::string &folder : cudaHeaderFolders())
    line.base.insert(line.base.end(), {"-internal-isystem", folder});
  line.user.push_back(hintMacro(options));
  for (const std::string &flag : safeClangFlags(options.flags)) {
    const bool isMacro = flag.starts_with("-D") || flag.starts_with("-U");
    if (flag.starts_with("-std=") || (isMacro && configuresHeaders(flag.substr(2))))
      line.base.push_back(flag);
    else if (!flag.starts_with("-cl-"))
      line.user.push_back(flag);
  }
  return line;
}

std::vector<std::string> systemHeaderFolders() {
  std::vector<std::string> folders = {preludePath("")};
  folders.append_range(cudaHeaderFolders());
  return folders;
}

} // namespace lockstep::frontend
