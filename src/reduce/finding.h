#pragma once

#include "reduce/oracle.h"
#include "reduce/target.h"
#include "reduce/traits.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

namespace lockstep::reduce {

/// What tells one device and its driver from the next.
struct DeviceIdentity {
  std::string driver;
  std::string name;
  std::string platform;
  std::string driverVersion;
  /// "OpenCL 3.0"
  std::string api;

  [[nodiscard]] static DeviceIdentity of(const device::Device &device);
  friend auto operator<=>(const DeviceIdentity &, const DeviceIdentity &) = default;
};

void to_json(nlohmann::ordered_json &json, const DeviceIdentity &device);
void from_json(const nlohmann::ordered_json &json, DeviceIdentity &device);

/// A fault of a driver, and the folder that shows it.
struct Finding {
  std::filesystem::path folder;
  DeviceIdentity device;
  Symptom symptom;
  /// How to come by its first form again.
  std::string origin;
  /// With these build options the driver must be right, where the difference might be rounding.
  std::vector<std::string> controlOptions;
  /// Of the kernel as it stands, if reduction has been tried.
  Traits traits;
  /// Why the driver may be within its rights. Empty if it is surely at fault.
  std::string doubt;
  bool isReduced = false;
  /// Whether it fails too with the optimiser the other way. Absent if that was not tried.
  std::optional<bool> failsEitherWay;
  bool isOptimised = true;
  std::size_t lines = 0;
  double reductionSeconds = 0;
  /// In seconds since 1970.
  std::int64_t foundAt = 0;

  /// Whether a kernel with these traits that fails so may be this fault again.
  [[nodiscard]] bool explains(const Symptom &other, const Traits &otherTraits) const;
};

[[nodiscard]] nlohmann::ordered_json recordOf(const Finding &finding);

inline constexpr const char *recordName = "finding.json";

/// Writes the record, the launch file, a host program and a report. The first launch file of a
/// finding also goes to a folder within, which is never changed. A file that the user has edited is
/// kept beside the new one. Throws InputError.
void save(Finding &finding, const Answer &answer, const Observation &seen);
/// Both throw InputError.
[[nodiscard]] Finding loadFinding(const std::filesystem::path &folder);
[[nodiscard]] launch::TestFile launchOf(const Finding &finding);

} // namespace lockstep::reduce
