#include "doctor/machine.h"

#include "device/installed.h"
#include "device/posix/vendors.h"
#include "doctor/posix/device_files.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/inputs.h"
#include "support/parallel.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <fstream>

#include <unistd.h>

namespace lockstep::doctor {
namespace {

namespace fs = std::filesystem;
using device::Driver;

struct VendorLibrary {
  /// What a vendor calls its `.icd` file.
  std::string_view name;
  std::string_view library;
};

constexpr auto vendorLibraries = std::to_array<VendorLibrary>({
    {"nvidia", "libnvidia-opencl.so.1"},
    {"amdocl64", "libamdocl64.so"},
    {"amdocl64", "/opt/rocm/lib/libamdocl64.so"},
    {"intel", "/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so"},
    {"intel", "/usr/lib64/intel-opencl/libigdrcl.so"},
    {"intel64", "libintelocl.so"},
    {"pocl", "libpocl.so.2"},
    {"rusticl", "libRusticlOpenCL.so.1"},
});

std::string stemOf(const fs::path &library) {
  const std::string name = library.filename();
  return name.substr(0, name.find(".so"));
}

/// Only the system knows where it looks for a library, so a worker tries to load it.
bool isInstalled(const VendorLibrary &vendor, const Options &options) {
  if (vendor.library.starts_with('/'))
    return isPresent(vendor.library);
  try {
    return device::loadInWorker({{.library = std::string(vendor.library)}}, options.forWorker()) !=
           nullptr;
  } catch (const device::Failure &failure) {
    return !failure.fault.detail.starts_with(std::format("{}: ", vendor.library)) &&
           failure.fault.cause != device::Fault::Cause::NoWorker;
  }
}

std::vector<Problem> unregisteredLibraries(std::vector<Driver> registered, const Options &options) {
  // Those that the user has left out on purpose are registered all the same.
  registered.append_range(device::driversIn(device::usualVendorsFolder()));
  const auto isUnregistered = [&](const VendorLibrary &vendor) {
    return std::ranges::none_of(registered,
                                [&](const Driver &driver) {
                                  return stemOf(driver.library) == stemOf(vendor.library);
                                }) &&
           isInstalled(vendor, options);
  };
  const fs::path folder = device::usualVendorsFolder();
  const std::vector<bool> answers = inParallel(vendorLibraries, isUnregistered);
  std::vector<Problem> problems;
  for (std::size_t index = 0; index < answers.size(); ++index)
    if (const auto &[name, library] = vendorLibraries[index]; answers[index])
      problems.push_back(
          {.kind = Problem::Kind::Unregistered,
           .message = std::format("{} is installed, but no .icd file names it", library),
           .advice = std::format("as root, run `mkdir -p {0} && echo {1} > {0}/{2}.icd`; or put "
                                 "such a file in a folder of your own, and set {3} to that folder",
                                 folder.string(), library, name, device::vendorsVariable)});
  return problems;
}

} // namespace

std::vector<Problem> machineWarnings(const std::vector<Driver> &drivers, const Options &options) {
  std::vector<Problem> problems = unregisteredLibraries(drivers, options);
  problems.append_range(permissionProblems("/dev"));
  return problems;
}

std::string howToInstallLoader() {
  return "install the loader: the package ocl-icd-libopencl1 on Debian and Ubuntu, and ocl-icd "
         "elsewhere";
}

std::string howToInstallDriver() {
  const std::string_view chosen = environmentVariable(device::vendorsVariable);
  if (!chosen.empty())
    return std::format("{} is set, so only {} was looked at{}; correct it, or unset it",
                       device::vendorsVariable, chosen,
                       isPresent(chosen) ? "" : ", which does not exist");
  return std::format("install your GPU vendor's OpenCL driver, or PoCL for the CPU "
                     "(pocl-opencl-icd on Debian and Ubuntu); each puts an .icd file in {}",
                     device::usualVendorsFolder().string());
}

std::string howToUnhide(const Driver &driver) {
  if (!driver.origin.ends_with(".icd"))
    return std::format("this loader does not heed {} in that form; name the library in an .icd "
                       "file, and set {} to its folder",
                       driver.origin, device::vendorsVariable);
  const std::string text = readFile(driver.origin).value_or("");
  if (text != driver.library && text != driver.library + '\n')
    return std::format("{} must hold the library's name alone, with no byte order mark, carriage "
                       "return, space or second line",
                       driver.origin);
  return std::format("the loader may read another folder, as conda's does; set {} to {}",
                     device::vendorsVariable, fs::path(driver.origin).parent_path().string());
}

std::string stateOf(const device::Footprint &footprint) {
  // A kernel module or the hardware changes only with a restart, or with its device files.
  std::string state;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> state;
  for (const fs::path &file : deviceFiles("/dev"))
    state += std::format("{} {}\n", Inputs::stampOf(file), eaccess(file.c_str(), R_OK | W_OK));

  std::vector<std::string> files = footprint.files;
  files.emplace_back("/etc/ld.so.cache");
  files.emplace_back(device::usualVendorsFolder());
  for (const Driver &driver : device::registeredDrivers())
    files.push_back(driver.origin);
  for (const std::string_view folder : split(environmentVariable("LD_LIBRARY_PATH"), ':'))
    files.emplace_back(folder);
  for (const std::string &file : files)
    state += Inputs::stampOf(file) + '\n';

  std::vector<std::string> variables = footprint.variables;
  // The system's loader reads these for itself.
  variables.append_range(std::array{"LD_LIBRARY_PATH", "LD_PRELOAD", "LD_AUDIT"});
  for (const std::string &name : variables)
    if (const char *const value = std::getenv(name.c_str()))
      state += std::format("{}={}\n", name, value);
  return state;
}

} // namespace lockstep::doctor
