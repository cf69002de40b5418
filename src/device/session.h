#pragma once

#include "device/driver.h"
#include "device/fault.h"
#include "launch/job.h"
#include "launch/outline.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// The one interface to OpenCL, CUDA and the simulator, in this process or through a worker.
/// Every method is safe in any number of threads. Each throws Failure for what a driver does wrong,
/// and InputError for a job that does not fit its kernel. Each object keeps alive what it needs.
namespace lockstep::device {

struct Results {
  /// What the kernel printed, if it ran in a worker.
  std::string printed;
  /// The kernel's own time, as the device measured it.
  std::optional<double> seconds;
  /// From the simulator: a verify::KernelResult as protocol::encode writes it. Empty if the run
  /// finished and nothing was seen.
  std::string findings;
  /// From a survey, one for each argument.
  std::vector<launch::Use> uses;
  /// From a survey: neither the schedule nor a size that a driver chooses can change what a run
  /// with no race does.
  bool isRepeatable = false;
  /// From a survey: of all the variables at program scope that a kernel can change.
  launch::Use variables;
};

class Program {
public:
  virtual ~Program() = default;
  /// Returns once the job's outputs are written. None is touched after that, or after a throw.
  virtual Results run(const launch::Job &job) = 0;
};

struct Parameter {
  std::string name;
  /// As in the source: "float4*".
  std::string type;
  /// Never Null. Absent where the driver does not tell.
  std::optional<launch::Argument::Kind> kind;
};

/// A figure is absent where the driver does not give it.
struct KernelInfo {
  std::string name;
  std::optional<std::vector<Parameter>> parameters;
  std::optional<launch::Dim3> requiredGroup;
  std::optional<std::uint64_t> largestGroup;
  std::optional<std::uint64_t> groupMultiple;
  std::optional<std::uint64_t> localBytes;
  std::optional<std::uint64_t> privateBytes;
  std::optional<std::uint64_t> constantBytes;
  std::optional<std::uint64_t> registers;
};

/// What to find out beyond the program itself. Each takes time.
struct Wanted {
  bool kernels = false;
  bool binary = false;
  bool times = false;
  /// Only the simulator gives one.
  bool outline = false;
};

struct Build {
  /// Null if the compiler rejected the source or its options.
  std::shared_ptr<Program> program;
  /// In the vendor's own form.
  std::string log;
  std::vector<KernelInfo> kernels;
  /// From CUDA, PTX.
  launch::Bytes binary;
  /// Of the text without its byte order mark.
  launch::Outline outline;
};

/// One open device.
class Session {
public:
  virtual ~Session() = default;
  [[nodiscard]] virtual Build build(const launch::Source &source, Wanted wanted) = 0;
};

/// What a worker's drivers have depended on so far, and how they have behaved.
struct Footprint {
  /// The code that is loaded. Empty where the system does not tell.
  std::vector<std::string> files;
  /// The environment variables that were looked up.
  std::vector<std::string> variables;
  /// The start of what was written to stdout outside a launch.
  std::string printed;
};

/// One loaded driver.
class Library {
public:
  virtual ~Library() = default;
  [[nodiscard]] virtual std::vector<DeviceInfo> devices() = 0;
  /// `place` is an index into `devices()`.
  [[nodiscard]] virtual std::shared_ptr<Session> open(std::size_t place) = 0;
  /// Throws if the driver has refused to release something, which no destructor could report.
  virtual void checkReleases() {}
  [[nodiscard]] virtual Footprint footprint() { return {}; }
};

/// Is told of each API call before it is made, so that a crash can be put down to it.
using Trace = std::function<void(const char *call)>;
using Loader = std::function<std::shared_ptr<Library>(const Driver &, const Trace &)>;

} // namespace lockstep::device
