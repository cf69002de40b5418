#include "device/opencl/describe.h"

#include "support/text.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <set>
#include <sstream>

namespace lockstep::device::opencl {
namespace {

class Questions {
public:
  Questions(const Api &api, cl_device_id device) : api_(api), device_(device) {}

  template <class Value>
  [[nodiscard]] Value value(cl_device_info name) const {
    return api_.value<Value>(entry, device_, name);
  }
  [[nodiscard]] bool flag(cl_device_info name) const { return value<cl_bool>(name) != CL_FALSE; }
  [[nodiscard]] std::string text(cl_device_info name) const {
    return std::string(trim(api_.text(entry, device_, name)));
  }
  [[nodiscard]] std::vector<cl_name_version> names(cl_device_info name) const {
    return api_.list<cl_name_version>(entry, device_, name);
  }

  /// From "OpenCL 3.0 vendor's text" or "OpenCL C 1.2".
  [[nodiscard]] Version version(cl_device_info name, std::string_view prefix) const {
    const std::string answer = text(name);
    std::istringstream rest(answer.starts_with(prefix) ? answer.substr(prefix.size()) : "");
    Version found;
    char dot = 0;
    if (!(rest >> found.major >> dot >> found.minor) || dot != '.' || found.major == 0)
      throwGarbage(entry.name, std::format("'{:.40}' is no version", answer));
    return found;
  }

private:
  static constexpr auto entry = LOCKSTEP_CL(clGetDeviceInfo);
  const Api &api_;
  cl_device_id device_;
};

DeviceType typeOf(cl_device_type bits) {
  if ((bits & CL_DEVICE_TYPE_GPU) != 0)
    return DeviceType::Gpu;
  if ((bits & CL_DEVICE_TYPE_CPU) != 0)
    return DeviceType::Cpu;
  return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::Accelerator : DeviceType::Other;
}

std::vector<Version> languagesOf(const Questions &ask, Version device) {
  std::set<Version> languages;
  if (device.major >= 3) {
    for (const cl_name_version &language : ask.names(CL_DEVICE_OPENCL_C_ALL_VERSIONS))
      languages.insert({CL_VERSION_MAJOR(language.version), CL_VERSION_MINOR(language.version)});
  } else {
    const Version newest =
        device == Version{1, 0} ? device : ask.version(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C ");
    for (const Version language : {Version{1, 0}, {1, 1}, {1, 2}, {2, 0}})
      if (language <= newest)
        languages.insert(language);
  }
  return {languages.begin(), languages.end()};
}

std::vector<std::string> featuresOf(const Questions &ask, const DeviceInfo &info) {
  std::vector<std::string> features;
  if (info.version.major >= 3) {
    for (const cl_name_version &feature : ask.names(CL_DEVICE_OPENCL_C_FEATURES))
      features.emplace_back(feature.name, strnlen(feature.name, sizeof feature.name));
    return features;
  }
  const auto has = [&](std::string_view name) {
    return std::ranges::contains(info.extensions, name);
  };
  const auto add = [&](bool holds, std::string_view name) {
    if (holds)
      features.push_back(std::format("__opencl_c_{}", name));
  };
  const bool isSecond = std::ranges::contains(info.languages, Version{2, 0});
  for (const std::string_view name : featuresOfSecondVersion)
    add(isSecond, name);
  add(info.hasImages, "images");
  add(info.hasImages && isSecond, "read_write_images");
  add(info.hasImages && (isSecond || has("cl_khr_3d_image_writes")), "3d_image_writes");
  add(has("cl_khr_fp64"), "fp64");
  add(ask.text(CL_DEVICE_PROFILE) == "FULL_PROFILE" || has("cles_khr_int64"), "int64");
  add(has("cl_khr_subgroups"), "subgroups");
  return features;
}

} // namespace

DeviceInfo describeDevice(const Api &api, Place place) {
  const Questions ask(api, place.device);
  DeviceInfo info = {.type = typeOf(ask.value<cl_device_type>(CL_DEVICE_TYPE)),
                     .platform =
                         api.text(LOCKSTEP_CL(clGetPlatformInfo), place.platform, CL_PLATFORM_NAME),
                     .name = ask.text(CL_DEVICE_NAME),
                     .vendor = ask.text(CL_DEVICE_VENDOR),
                     .vendorId = ask.value<cl_uint>(CL_DEVICE_VENDOR_ID),
                     .driverVersion = ask.text(CL_DRIVER_VERSION),
                     .version = ask.version(CL_DEVICE_VERSION, "OpenCL "),
                     .globalBytes = ask.value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE),
                     .localBytes = ask.value<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE),
                     .constantBytes = ask.value<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                     .largestBufferBytes = ask.value<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                     .largestGroup = ask.value<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE),
                     .computeUnits = ask.value<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
                     .isAvailable = ask.flag(CL_DEVICE_AVAILABLE),
                     .hasCompiler = ask.flag(CL_DEVICE_COMPILER_AVAILABLE),
                     .hasImages = ask.flag(CL_DEVICE_IMAGE_SUPPORT)};
  if (info.largestGroup == 0)
    throwGarbage("clGetDeviceInfo", "its largest work-group has no work-item");
  std::istringstream words(ask.text(CL_DEVICE_EXTENSIONS));
  for (std::string word; words >> word;)
    info.extensions.push_back(word);
  if (info.hasCompiler)
    info.languages = languagesOf(ask, info.version);
  info.libraryFile = api.file().string();
  info.features = featuresOf(ask, info);
  info.hasSharedVirtualMemory = info.version.major >= 2 && !api.hides(LOCKSTEP_CL(clSVMAlloc)) &&
                                ask.value<cl_bitfield>(CL_DEVICE_SVM_CAPABILITIES) != 0;
  info.hasSubGroups = std::ranges::contains(info.features, "__opencl_c_subgroups") ||
                      std::ranges::contains(info.extensions, "cl_khr_subgroups");
  return info;
}

} // namespace lockstep::device::opencl
