#include "run/requirements.h"

#include "launch/pattern.h"

#include <algorithm>
#include <format>
#include <limits>

namespace lockstep::run {
namespace {

constexpr unsigned defaultLanguage = 12;
constexpr std::uint64_t largestSimulatedGroup = 1U << 16U;

std::string versionText(unsigned number) { return std::format("{}.{}", number / 10, number % 10); }

/// The allowed version of the device's that is nearest to the default.
std::optional<unsigned> languageFor(const launch::Requirements &needs,
                                    const device::DeviceInfo &device) {
  const unsigned least = needs.leastLanguage.value_or(0);
  const unsigned greatest = needs.greatestLanguage.value_or(std::numeric_limits<unsigned>::max());
  std::optional<unsigned> chosen;
  for (const device::Version version : device.languages) {
    unsigned number = 10 * version.major + version.minor;
    // Each 1.x compiler takes the versions before it.
    if (version.major == 1)
      number = std::min(number, greatest);
    // Most of what 2.0 brought is optional in 3.0.
    const bool lacksVersion2 =
        version.major == 3 && least / 10 == 2 &&
        !std::ranges::contains(device.features, "__opencl_c_generic_address_space");
    if (number >= least && number <= greatest && !lacksVersion2 &&
        (!chosen || number <= defaultLanguage))
      chosen = number;
  }
  return chosen;
}

bool offers(const device::DeviceInfo &device, const std::string &extension) {
  return std::ranges::contains(device.extensions, extension) ||
         std::ranges::contains(device.features, extension);
}

} // namespace

std::optional<std::string> unmetNeed(const launch::Requirements &needs,
                                     const device::DeviceInfo &device) {
  if (!launch::matchesPattern(needs.platformPattern, device.platform))
    return std::format("the platform '{}' does not match '{}'", device.platform,
                       needs.platformPattern);
  if (!launch::matchesPattern(needs.devicePattern, device.name))
    return std::format("the device '{}' does not match '{}'", device.name, needs.devicePattern);
  // A platform lists what all its devices have, and cl_khr_icd, by which it was found.
  for (const std::string &extension : needs.platformExtensions)
    if (extension != "cl_khr_icd" && !offers(device, extension))
      return "the platform lacks " + extension;
  for (const std::string &extension : needs.deviceExtensions)
    if (!offers(device, extension))
      return "the device lacks " + extension;
  if (needs.images && !device.hasImages)
    return "the device has no images";
  if (needs.leastLanguage && !languageFor(needs, device))
    return "the device lacks OpenCL C " + versionText(*needs.leastLanguage);
  return std::nullopt;
}

std::optional<std::string> unmetNeed(const launch::Test &test, const device::DeviceInfo &device,
                                     bool isSimulator) {
  const std::uint64_t largest =
      std::max(device.largestGroup, isSimulator ? largestSimulatedGroup : 0);
  std::uint64_t room = largest;
  for (const std::uint64_t size : test.local.value_or(launch::Dim3{1, 1, 1}))
    room /= size;
  if (largest != 0 && room == 0)
    return std::format("the device's groups have at most {} threads", largest);
  if (!isSimulator && device.api == launch::Api::OpenCL && test.variables != launch::Operands())
    return "only the simulator can reach the variables of an OpenCL program";
  for (const auto *operands : {&test.arguments.inputs, &test.arguments.outputs}) {
    for (const launch::Operand &operand : *operands) {
      if (operand.kind == launch::Operand::Kind::Image && !device.hasImages)
        return "the device has no images";
      if (operand.kind == launch::Operand::Kind::Buffer && !isSimulator &&
          device.largestBufferBytes != 0 && operand.bytes(device.api) > device.largestBufferBytes)
        return std::format("the device's buffers have at most {} bytes", device.largestBufferBytes);
    }
  }
  return std::nullopt;
}

std::optional<std::string> languageOption(const launch::Requirements &needs,
                                          const device::DeviceInfo &device) {
  // The option cannot name 1.0.
  constexpr unsigned first = 10;
  const unsigned chosen = languageFor(needs, device).value_or(first);
  if (chosen == first || (!needs.greatestLanguage && chosen <= defaultLanguage))
    return std::nullopt;
  return "-cl-std=CL" + versionText(chosen);
}

} // namespace lockstep::run
