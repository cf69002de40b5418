#pragma once

#include "compile/diagnostics.h"
#include "device/choose.h"

#include <span>

namespace lockstep::compile {

/// What came of building one source on one device.
struct Attempt {
  enum class Outcome : std::uint8_t {
    Built,
    Rejected,
    Failed,   ///< The driver crashed, hung or gave an error that is no verdict on the source.
    NotTried, ///< Something that the build needs is missing.
  };

  device::Device device;
  Outcome outcome = Outcome::Built;
  std::optional<device::Fault> fault;
  /// Its `program` has been released.
  device::Build build;
  /// From the log, or for the fault.
  std::vector<Diagnostic> diagnostics;
  double seconds = 0;
  /// The file that holds the binary, if any.
  std::string savedAs;
};

/// "built", "rejected", "failed" or "not-tried".
[[nodiscard]] std::string_view nameOf(Attempt::Outcome outcome);

/// Whether a driver is at fault, rather than absent or kept from starting.
[[nodiscard]] bool isDefect(const device::Fault &fault);

using SourceFor = std::function<launch::Source(const device::DeviceInfo &)>;

/// Builds on all the devices at once.
[[nodiscard]] std::vector<Attempt> buildOnEach(const std::vector<device::Device> &devices,
                                               const SourceFor &sourceFor, device::Wanted wanted);

/// A message and its notes, with the attempts that gave it.
struct Shared {
  std::vector<Diagnostic> diagnostics;
  std::vector<std::size_t> attempts;
};

/// Each message once, in the order in which they first come.
[[nodiscard]] std::vector<Shared> mergeDiagnostics(std::span<const Attempt> attempts);

} // namespace lockstep::compile
