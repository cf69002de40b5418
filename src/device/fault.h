#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lockstep::device {

enum class Stage : std::uint8_t { Load, Enumerate, Context, Build, Launch, Compare };

/// How a request to a driver went wrong.
struct Fault {
  enum class Cause : std::uint8_t {
    Missing,  ///< A library cannot be loaded, or lacks a function.
    Error,    ///< A call returned an error.
    Crash,    ///< `code` is the signal, or on Windows the exception.
    Exit,     ///< `code` is the exit status.
    Hang,     ///< The deadline passed.
    Garbage,  ///< An answer that cannot be right.
    NoWorker, ///< Lockstep's own program could not be started, so the driver is not to blame.
  };

  Cause cause = Cause::Error;
  Stage stage = Stage::Load;
  /// The API call that failed or was under way. May be empty.
  std::string call;
  std::int64_t code = 0;
  /// What the code means, or what else is known: "CL_OUT_OF_RESOURCES".
  std::string detail;
  /// The end of what the driver printed.
  std::string output;
  /// The driver turned down a job that is at fault, such as one with too large a group.
  bool blamesJob = false;
  /// The device stopped the kernel for what that did, such as use an address that it does not own.
  bool blamesKernel = false;

  /// To follow a driver's name: "crashed with signal 11 (Segmentation fault) in clBuildProgram".
  [[nodiscard]] std::string describe() const;
};

/// "load", "enumerate" and so on.
[[nodiscard]] std::string_view nameOf(Stage stage);
[[nodiscard]] std::string_view nameOf(Fault::Cause cause);

/// A program must be built again in each new process.
[[nodiscard]] Fault rejectedOnRebuild();

class Failure : public std::runtime_error {
public:
  explicit Failure(Fault what) : std::runtime_error(what.describe()), fault(std::move(what)) {}

  Fault fault;
};

/// Runs `work`, and puts any Failure down to `stage`.
template <class Work>
auto during(Stage stage, const Work &work) {
  try {
    return work();
  } catch (Failure &failure) {
    failure.fault.stage = stage;
    throw;
  }
}

} // namespace lockstep::device
