#pragma once

#include "launch/job.h"

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::device {

/// Something that a process can load to get devices.
struct Driver {
  enum class Kind : std::uint8_t {
    Icd,    ///< One vendor's OpenCL library, opened without the loader and so without the others.
    Loader, ///< The OpenCL library that programs link, with every driver that it finds.
    Cuda,
    Simulator,
  };

  Kind kind = Kind::Icd;
  /// For users: "pocl".
  std::string name;
  /// A path, or a name for the system to look up.
  std::string library;
  /// The `.icd` file or the environment variable that names the library. May be empty.
  std::string origin;

  friend bool operator==(const Driver &, const Driver &) = default;
};

struct Version {
  unsigned major = 0;
  unsigned minor = 0;

  friend auto operator<=>(const Version &, const Version &) = default;
};

/// "3.0"
[[nodiscard]] std::string textOf(Version version);

enum class DeviceType : std::uint8_t { Cpu, Gpu, Accelerator, Other };

/// "cpu", "gpu" and so on.
[[nodiscard]] std::string_view nameOf(DeviceType type);

/// What OpenCL C 2.0 has on every device and 3.0 leaves optional, each after `__opencl_c_`.
inline constexpr auto featuresOfSecondVersion = std::to_array<std::string_view>(
    {"atomic_order_acq_rel", "atomic_order_seq_cst", "atomic_scope_device",
     "atomic_scope_all_devices", "device_enqueue", "generic_address_space", "pipes",
     "program_scope_global_variables", "work_group_collective_functions"});

/// What a device says of itself.
struct DeviceInfo {
  launch::Api api = launch::Api::OpenCL;
  DeviceType type = DeviceType::Other;
  std::string platform;
  std::string name;
  std::string vendor;
  /// A PCI id such as 0x10de, or one of Khronos's from 0x10000.
  std::uint32_t vendorId = 0;
  std::string driverVersion;
  /// The file of the OpenCL library that listed it, with links resolved.
  std::string libraryFile;
  /// Of OpenCL, or the newest CUDA that the driver runs.
  Version version;
  /// The versions of OpenCL C that it compiles, ascending.
  std::vector<Version> languages;
  /// CUDA's compute capability.
  Version capability;
  std::vector<std::string> extensions;
  /// OpenCL C 3.0's feature macros. An older device has those that its version and limits imply.
  std::vector<std::string> features;
  std::uint64_t globalBytes = 0;
  std::uint64_t localBytes = 0;
  std::uint64_t constantBytes = 0;
  std::uint64_t largestBufferBytes = 0;
  std::uint64_t largestGroup = 0;
  std::uint32_t computeUnits = 0;
  bool isAvailable = true;
  bool hasCompiler = true;
  bool hasImages = false;
  bool hasSharedVirtualMemory = false;
  bool hasSubGroups = false;

  friend bool operator==(const DeviceInfo &, const DeviceInfo &) = default;
};

} // namespace lockstep::device
