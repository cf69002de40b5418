#pragma once

#include "device/driver.h"
#include "device/fault.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::doctor {

struct Problem {
  enum class Kind : std::uint8_t {
    DriverFault,
    FailedUsersTest,
    EmptyRegistration,
    MissingLibrary,
    WrongArchitecture,
    MissingDependency,
    NoLoader,
    NoDriver,
    LoaderFault,
    HiddenFromLoader,
    FailTogether,
    // The rest are warnings, which break nothing by themselves.
    NoDevice,
    Untested,
    Unregistered,
    NoPermission,
    PrintsToStdout,
    LoaderAtRisk, ///< A driver that is reported as broken harms programs that use the others.
  };

  Kind kind = Kind::DriverFault;
  /// A whole statement, which names what it is about.
  std::string message;
  /// What to do.
  std::string advice;
  std::optional<device::Fault> fault;
  /// The self-test that showed it, if one did.
  std::string test;

  [[nodiscard]] bool isWarning() const { return kind >= Kind::NoDevice; }
};

/// "missing-library"
[[nodiscard]] std::string_view nameOf(Problem::Kind kind);

struct DeviceReport {
  /// Among all of the machine's devices.
  std::size_t index = 0;
  device::DeviceInfo info;
  /// The names of self-tests.
  std::vector<std::string> passed;
  std::vector<Problem> problems;

  [[nodiscard]] bool isHealthy() const { return problems.empty(); }
};

struct DriverReport {
  device::Driver driver;
  /// In the driver's own order.
  std::vector<DeviceReport> devices;
  std::vector<Problem> problems;

  [[nodiscard]] bool isBroken() const;
};

struct Report {
  std::vector<DriverReport> drivers;
  /// Those of no single driver.
  std::vector<Problem> problems;
  /// A program can use the healthy OpenCL devices through the system's loader, as things stand.
  bool loaderIsSafe = false;
  bool isCached = false;

  /// Nothing is broken.
  [[nodiscard]] bool isSound() const;
  /// Why a program cannot use a device, or null.
  [[nodiscard]] const Problem *obstacleTo(const DriverReport &driver,
                                          const DeviceReport &device) const;
};

} // namespace lockstep::doctor
