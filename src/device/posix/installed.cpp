#include "device/installed.h"

#include "device/posix/vendors.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>

namespace lockstep::device {
namespace {

namespace fs = std::filesystem;

Driver registeredBy(const fs::path &file) {
  const std::string text = readFile(file).value_or("");
  return {.name = file.stem(),
          .library = std::string(trim(split(withoutByteOrderMark(text), '\n').front())),
          .origin = file};
}

Driver namedBy(const char *variable, std::string_view library) {
  std::string name = fs::path(library).filename();
  name.erase(std::min(name.find(".so"), name.size()));
  return {.name = name.starts_with("lib") ? name.substr(3) : name,
          .library = std::string(library),
          .origin = variable};
}

/// ocl-icd lets the variable name a folder, an `.icd` file or a library.
std::vector<Driver> fromVendorsVariable(const fs::path &value) {
  std::error_code unknown;
  if (value.empty() || fs::is_directory(value, unknown))
    return driversIn(value.empty() ? usualVendorsFolder() : value);
  if (value.extension() == ".icd") {
    const fs::path usual = usualVendorsFolder() / value;
    return {registeredBy(!value.has_parent_path() && isPresent(usual) ? usual : value)};
  }
  if (!value.filename().string().contains(".so") && !isPresent(value))
    return {};
  return {namedBy(vendorsVariable, value.string())};
}

} // namespace

fs::path usualVendorsFolder() {
  const std::string_view folder = environmentVariable("OPENCL_VENDOR_PATH");
  return folder.empty() ? "/etc/OpenCL/vendors" : folder;
}

std::vector<Driver> driversIn(const fs::path &folder) {
  std::vector<Driver> drivers;
  std::error_code none;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder, none))
    if (entry.path().extension() == ".icd")
      drivers.push_back(registeredBy(entry.path()));
  std::ranges::sort(drivers, {}, &Driver::origin);
  return drivers;
}

std::vector<Driver> registeredDrivers() {
  std::vector<Driver> all = fromVendorsVariable(environmentVariable(vendorsVariable));
  for (const std::string_view library : split(environmentVariable(librariesVariable), ':'))
    if (!library.empty())
      all.push_back(namedBy(librariesVariable, library));
  // Loaders take a library once, however many files name it.
  std::vector<Driver> distinct;
  for (Driver &driver : all)
    if (driver.library.empty() ||
        !std::ranges::contains(distinct, driver.library, &Driver::library))
      distinct.push_back(std::move(driver));
  return distinct;
}

Driver openClLoader() {
  return {.kind = Driver::Kind::Loader, .name = "loader", .library = "libOpenCL.so.1"};
}

Driver cudaDriver() {
  return {.kind = Driver::Kind::Cuda, .name = "cuda", .library = "libcuda.so.1"};
}

} // namespace lockstep::device
