#pragma once

#include "launch/launch.h"
#include "support/checks.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// What a device is asked to build and run, in terms that need no compiler to understand.
namespace lockstep::launch {

using Bytes = std::vector<std::byte>;

enum class Api : std::uint8_t { OpenCL, Cuda };

/// A build option of the simulator, with which any undefined arithmetic fails an assertion.
inline constexpr const char *checkArithmeticOption = "--check-arithmetic";

struct Source {
  Api api = Api::OpenCL;
  /// The file as the user named it. Headers are also looked for beside it. May be empty.
  std::string name;
  std::string text;
  /// One word each: `-D`, `N=4`, `-cl-std=CL2.0`.
  std::vector<std::string> options;
  /// The CUDA kernels that jobs will name, as C++ spells them: `sum<float, 256>`.
  std::vector<std::string> kernels;
};

/// The numbers are OpenCL's own constants.
struct Image {
  /// A CL_MEM_OBJECT_IMAGE*.
  std::uint32_t type = 0;
  std::uint32_t channelOrder = 0;
  std::uint32_t channelType = 0;
  /// Width, height and depth. An array's length follows its last dimension.
  Dim3 size = {1, 1, 1};

  friend bool operator==(const Image &, const Image &) = default;
};

/// The numbers are OpenCL's own constants.
struct Sampler {
  bool normalisedCoordinates = false;
  std::uint32_t addressing = 0;
  std::uint32_t filter = 0;

  friend bool operator==(const Sampler &, const Sampler &) = default;
};

/// It only views its data, which must outlive the run.
struct Argument {
  enum class Kind : std::uint8_t { Value, Buffer, Null, Local, Image, Sampler };

  Kind kind = Kind::Value;
  /// The size of a buffer, of local memory or of an image, whose rows have no gaps.
  std::uint64_t bytes = 0;
  /// A value, or the contents of memory, which repeat if they are fewer than `bytes`.
  std::span<const std::byte> input;
  /// Written over `input`.
  std::vector<Cell> cells;
  /// The kernel is not to rely on the contents, so the simulator treats them as uninitialised.
  bool isUninitialised = false;
  /// A buffer in OpenCL's shared virtual memory.
  bool isSharedVirtual = false;
  /// Receives the first bytes of the memory once the kernel has ended. May overlap `input`.
  std::span<std::byte> output;
  Image image;
  Sampler sampler;
  /// For a buffer with no data of its own: the place of the argument whose memory it is.
  std::optional<std::size_t> sameAs;
  /// The simulator is to treat the contents as made up.
  bool isUnknown = false;
};

/// A CUDA `__device__` or `__constant__` variable that the host sets or reads, as a buffer.
struct Variable {
  std::string name;
  Argument memory;
};

/// The bytes [begin, end).
struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  friend auto operator<=>(const Range &, const Range &) = default;
};

/// What a kernel does with one argument.
struct Use {
  // On some input.
  bool mayRead = false;
  bool mayWrite = false;
  /// Its value or its contents seem to decide which accesses are made.
  bool steers = false;
  // Ascending and apart. They are surely accessed in this launch, and so may others be.
  std::vector<Range> reads;
  std::vector<Range> writes;
};

/// How much the simulator is to find out about each argument's use.
enum class Survey : std::uint8_t {
  None,
  Code,     ///< All but the ranges, without a run.
  Accesses, ///< In a run of limited length, which starts with groups from all over the grid.
};

/// What only the simulator heeds.
struct Simulation {
  Checks checks = Checks::ofRuns();
  /// The host's threads to use. Zero for one on each core.
  unsigned threads = 0;
  /// The groups to run, in the order in which they start. Empty for the whole grid.
  std::vector<Dim3> groups;
  bool interleaves = false;
  std::uint64_t subGroupSize = 32;
  /// Instructions, summed over threads, to run once a defect is seen. Zero for no limit.
  std::uint64_t stepsAfterDefect = 0;
  Survey survey = Survey::None;
  /// Unless it is zero, threads make their atomics one by one in an order that follows from it.
  std::uint64_t orderSeed = 0;
  /// Instructions, summed over threads, after which the run is cut short. Zero for no limit.
  std::uint64_t mostSteps = 0;
};

/// One launch of one kernel.
struct Job {
  std::string kernel;
  unsigned dimensions = 1;
  /// In threads, for CUDA too.
  Dim3 global = {1, 1, 1};
  /// Absent where OpenCL is to choose.
  std::optional<Dim3> local;
  Dim3 offset = {0, 0, 0};
  /// CUDA's dynamic shared memory.
  std::uint64_t sharedBytes = 0;
  std::vector<Argument> arguments;
  std::vector<Variable> variables;
  Simulation simulation;
};

/// What memory holds when the kernel starts: `argument.input` itself where that is all of it, and
/// else `storage`, which this fills. With no input that is zeros.
[[nodiscard]] std::span<const std::byte> contentsOf(const Argument &argument, Bytes &storage);

/// Throws InputError for a job that no device could run, such as one that reads back more than a
/// buffer holds.
void validate(const Job &job);

} // namespace lockstep::launch
