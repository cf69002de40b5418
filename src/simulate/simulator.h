#pragma once

#include "ir/kernel.h"
#include "launch/job.h"
#include "simulate/footprint.h"
#include "support/checks.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace lockstep::simulate {

struct Trace;

/// One thread's part in a finding.
struct Party {
  enum class Action : std::uint8_t {
    Read,
    Write,
    Atomic,
    AsyncRead,
    AsyncWrite,
    Wait,    ///< At a barrier, a warp operation or a collective call.
    Exit,    ///< Has ended; `instruction` is none.
    Compute, ///< At an assertion, a subscript or arithmetic.
  };
  launch::ThreadId thread;
  ir::ValueId instruction = ir::none;
  Action action = Action::Compute;
  /// The bits read or written, for a scalar access where they are known. At a warp operation, the
  /// mask.
  std::optional<std::uint64_t> value;
};

struct Finding {
  /// What is wrong, where the kind and the parties do not tell.
  enum class Cause : std::uint8_t {
    Plain,
    PendingCopy,     ///< Race, or divergence at a group's end: the first party's copy is pending.
    MaskLacksCaller, ///< Divergence, as are the rest.
    OtherMask,       ///< The second party makes the same warp operation with another mask.
    OtherIteration,
    OtherOperands,
    TooFewArrivals, ///< At a barrier that counts, when no thread is left to arrive.
  };

  DefectKind kind = DefectKind::Race;
  Cause cause = Cause::Plain;
  /// Two for a race (the earlier first) or for threads that disagree, otherwise one.
  std::vector<Party> parties;
  /// Race and out-of-bounds: the first byte in question. None for a null pointer or a subscript.
  ir::ObjectId object = ir::none;
  std::int64_t byteOffset = 0;
  /// Out-of-bounds: the object's length, where it has one.
  std::optional<std::uint64_t> objectBytes;
  /// Overflow: both operands. A failed CheckIndex: the index. TooFewArrivals: how many came, and
  /// how many must. Outside an image of a known size: the three coordinates, then the three sides.
  std::vector<std::int64_t> operands;
  /// It may rest on a value that the simulator made up, so it is no witness.
  bool invented = false;
};

/// What would be a finding, had `Checks` named its kind.
struct Warning {
  enum class Kind : std::uint8_t { UninitialisedUse, Misalignment, DivisionByZero };
  Kind kind = Kind::UninitialisedUse;
  Party party;
};

/// A place in memory that a run read, and what that held when the kernel started.
struct InitialRead {
  ir::ObjectId object = 0;
  launch::Cell cell;
};

/// A launch that the simulator takes as a device would: for its outputs, and at any size.
struct DeviceRun {
  /// Takes the place of the launch's buffers, and of the contents of variables.
  std::map<ir::ObjectId, launch::Argument> memory;
  /// In threads. The last groups are smaller where it is no multiple of the block.
  launch::Dim3 globalSize = {1, 1, 1};
  /// Of the host. Zero for `hostThreads()`.
  unsigned threads = 0;
  /// If set, it is told of each access within a global object whose place is not made up. The run
  /// must then name its groups.
  std::function<void(ir::ObjectId, launch::Range, bool writes)> onAccess;
};

/// One access to the object that a run is asked to observe.
struct Touch {
  Party party;
  std::int64_t byteOffset = 0;
  unsigned bytes = 0;
  /// Changes at each barrier of the thread's group that orders the object.
  std::uint64_t interval = 0;
};

struct RunOptions {
  Checks checks;
  /// The groups to run, in the order in which they start; empty for the whole grid.
  std::vector<launch::Dim3> groups;
  /// Lets threads that poll go first whenever an atomic changes memory. Without it, threads that
  /// are at one atomic make it together and go on.
  bool interleaves = false;
  /// Unless it is zero, threads make their atomics one by one in an order that follows from it.
  std::uint64_t orderSeed = 0;
  /// Instructions summed over threads, after which the run is cut short.
  std::uint64_t maxSteps = 200'000'000;
  /// Once there is a finding that is not invented, run only this many more steps.
  std::uint64_t stepsAfterFinding = 2'000'000;
  /// Simulated memory touched, after which the run is cut short. Each byte takes about ten.
  /// For a `DeviceRun` it is the host's memory that counts.
  std::uint64_t maxTouchedBytes = std::uint64_t{32} << 20;
  /// The instructions whose first few reads are listed in the result.
  std::set<ir::ValueId> traced;
  /// For `Purpose::Run`: the format and size of each image by name. Its bytes are given as a
  /// buffer.
  std::map<std::string, launch::Image> images;
  std::optional<DeviceRun> device;
  /// If set, it receives one for each object. Not for a `DeviceRun`.
  std::vector<Footprint> *footprints = nullptr;
  /// If set, the threads that these name are followed, and every signed overflow is listed. Only
  /// for the plain schedule.
  std::vector<Trace> *traces = nullptr;
  /// If `onTouch` is set, it is told of each access within `observed` whose place is not made up.
  /// Not for a `DeviceRun`.
  ir::ObjectId observed = ir::none;
  std::function<void(const Touch &)> onTouch;
};

/// The least that OpenCL lets a device keep of a launch's printed text.
inline constexpr std::size_t maxPrintedBytes = std::size_t{1} << 20;

/// The first place where a made-up value mattered.
struct Reliance {
  /// At a branch, an access or the like.
  Party party;
  /// Or else in the host's output.
  ir::ObjectId object = ir::none;
  std::int64_t byteOffset = 0;
};

struct RunResult {
  enum class End : std::uint8_t {
    Finished,
    OutOfSteps,
    Stopped,          ///< By a finding, or by something that cannot be simulated: see `detail`.
    AssumptionFailed, ///< The input is not one that the kernel allows, so the findings are void.
  };
  End end = End::Finished;
  std::string detail;
  /// Where one instruction ended the run.
  std::optional<Party> endedAt;
  /// In the order seen; one for each kind and set of instructions. An access outside its object, or
  /// a signed overflow, is listed whatever the checks, so that callers can tell what came after
  /// undefined behaviour. So is divergence.
  std::vector<Finding> findings;
  std::vector<Warning> warnings;
  std::optional<Reliance> reliance;
  /// The instructions that made up values.
  std::set<ir::ValueId> inventions;
  std::uint64_t steps = 0;
  /// For each block, the most times that any one thread entered it.
  std::vector<std::uint32_t> blockVisits;
  /// For each block, how many threads entered it.
  std::vector<std::uint32_t> blockThreads;
  std::vector<InitialRead> reads;
  /// For `Purpose::Run`: what printf wrote, up to `maxPrintedBytes` and a line that says so.
  std::string printed;
  /// The instructions of each race that was tolerated since it changed no value, the lower first.
  std::set<std::pair<ir::ValueId, ir::ValueId>> tolerated;
};

/// The cores that this process may use.
[[nodiscard]] unsigned hostThreads();
/// The most bytes of the host that a `DeviceRun` should take.
[[nodiscard]] std::uint64_t memoryBudget();

/// Runs one kernel on concrete inputs. The kernel is translated once, and must outlive this.
class Simulator {
public:
  explicit Simulator(const ir::Kernel &kernel);
  ~Simulator();

  RunResult run(const launch::Launch &launch, const RunOptions &options);
  /// Reads global memory as the last run left it.
  void read(ir::ObjectId object, std::int64_t byteOffset, std::span<std::byte> out) const;
  /// Whether the kernel has an instruction that may write a global object.
  [[nodiscard]] bool mayWrite(ir::ObjectId object) const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace lockstep::simulate
