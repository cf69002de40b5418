#pragma once

#include "ir/kernel.h"
#include "launch/launch.h"
#include "support/error.h"
#include "support/inputs.h"
#include "support/kernel_name.h"

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::frontend {

/// A length or a precondition for some kernels, which holds only where it is chosen.
struct KernelOption {
  KernelPattern kernels;
  /// The pointer argument whose length this is. Empty for a precondition.
  std::string buffer;
  std::string expression;
  /// Where the user wrote it.
  std::string origin;
};

struct CompileOptions {
  /// -D, -I, -include, -std=, -cl-std= and the like, in the user's order.
  std::vector<std::string> flags;
  std::string arch = "sm_80";
  /// Absent where a file's extension is to say.
  std::optional<ir::Language> language;
  ir::Purpose purpose = ir::Purpose::Proof;
  /// Pass over the source's `__requires` and `__ensures`.
  bool ignoreContracts = false;
  /// Use the invariants that hold, and report none that does not.
  bool invariantsAsCandidates = false;
  /// Supply what GPUVerify's prelude did.
  bool gpuverify = false;
  bool ignoreInvariants = false;
  /// Preconditions in the kernel's language. Each applies to the kernels that have its names.
  std::vector<std::string> assumptions;
  /// Lengths in elements, as expressions, by the name of a pointer argument.
  std::map<std::string, std::string> sizes;
  /// If there are any, the two above apply only to the kernels that these name.
  std::vector<std::string> selected;
  std::vector<KernelOption> kernelOptions;
  /// Where to look for a header that is not on the include path. Empty for nowhere.
  std::string projectRoot;
  /// Files whose text comes first, for an OpenCL program that the host puts together.
  std::vector<std::string> preceding;
  /// Kernel templates with their arguments, as `sum<float, 256>`, for the files that define them.
  std::vector<std::string> instances;
  /// Check each kernel for every launch, whatever the host code does.
  bool ignoreLaunches = false;
  /// What the user fixed of every launch, which wins over the host code.
  launch::Family launch;
  /// Do not take a 64-bit value of the host to fit where it is passed in 32 bits.
  bool exactNarrowing = false;
  /// Assert that no arithmetic is undefined, whatever its result is used for.
  bool checksArithmetic = false;
  bool wantsOutline = false;
  /// Receives what the compiler learns from the file system, whether or not it succeeds.
  std::shared_ptr<Inputs> inputs = std::make_shared<Inputs>();
};

/// How much of what is known of an entry's launch is to hold.
enum class HostFacts : std::uint8_t {
  All,
  Unrelated, ///< All but the conditions, and the lengths that they may justify.

  Outline, ///< The block's constant sizes, and which pointers are equal.
  None,
};

/// A kernel together with the launches for which it is to be checked.
struct Launched {
  ir::Kernel kernel;
  launch::Family launch;
  /// What was taken from the host code, for the user to read. Empty if nothing was.
  std::vector<std::string> assumptions;
  std::vector<std::string> notes;
  /// It has conditions, which may help a proof but may also slow it down.
  bool hasConditions = false;
};

/// A compiled source file.
class Program {
public:
  struct Entry {
    /// As a user would write it, with template arguments: `reduce<float, 256>`.
    std::string name;
    std::uint32_t line = 0;
    /// A kernel template that nothing instantiates, and which therefore cannot be lowered.
    bool uninstantiated = false;
    /// Where it is defined, if that is known.
    std::string file;
    /// The diagnostics, if it reaches code that does not compile. It cannot be lowered then.
    std::string error;
    /// With `uninstantiated`: where an error in host code may hide an instance, and which error.
    std::string hiddenUse;
    /// Its launch passes one buffer for two pointers.
    bool pointersOverlap = false;
    /// What was taken for granted in order to compile it.
    std::vector<std::string> assumptions;
    /// Where the host code makes the launch: "runner.cu:212". Empty for any launch.
    std::string launch;
  };

  virtual ~Program() = default;

  /// In source order, and each kernel once for each of its launches.
  [[nodiscard]] virtual const std::vector<Entry> &kernels() const = 0;
  /// Inlines, normalises and translates one kernel. Throws InputError past a limit of size.
  [[nodiscard]] virtual ir::Kernel lower(std::size_t kernel) = 0;
  /// As `lower`, and adds what the host code fixes of the launch to what the user gave.
  [[nodiscard]] virtual Launched lowerLaunched(std::size_t kernel, const launch::Family &given,
                                               HostFacts /*wanted*/) {
    return {lower(kernel), given};
  }
  /// Has `lower` apply these of CompileOptions::kernelOptions from now on.
  virtual void choose(const std::vector<std::size_t> & /*kernelOptions*/) {}
  /// Keys of `sizes` and elements of `assumptions` that fit no kernel here, with the reason.
  [[nodiscard]] virtual std::map<std::string, std::string> unusedOptions() const = 0;
};

/// The file holds nothing but white space.
class EmptySource : public InputError {
public:
  using InputError::InputError;
};

/// Throws InputError, with the compiler's diagnostics, if the file cannot be read or compiled.
[[nodiscard]] std::unique_ptr<Program> compile(const std::filesystem::path &file,
                                               const CompileOptions &options);

} // namespace lockstep::frontend
