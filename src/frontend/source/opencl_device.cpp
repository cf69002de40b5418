#include "frontend/source/opencl_device.h"

#include "support/source_words.h"
#include "support/text.h"

#include <algorithm>
#include <array>

namespace lockstep::frontend {
namespace {

struct Vendor {
  std::string_view prefix;
  std::string_view device;
};

constexpr std::array vendors{Vendor{"cl_intel_", "an Intel device"},
                             Vendor{"cl_qcom_", "a Qualcomm device"}};

const Vendor *vendorOf(std::string_view extension) {
  const auto *const vendor = std::ranges::find_if(
      vendors, [&](const Vendor &known) { return extension.starts_with(known.prefix); });
  return vendor == vendors.end() ? nullptr : vendor;
}

} // namespace

std::optional<Device> deviceFor(std::string_view source, const std::vector<std::string> &flags) {
  if (std::ranges::any_of(flags,
                          [](std::string_view flag) { return flag.starts_with("-cl-ext="); }))
    return std::nullopt;
  const Vendor *vendor = nullptr;
  for (const std::string_view flag : flags)
    if (vendor == nullptr)
      vendor = vendorOf(flag.substr(flag.starts_with("-D") ? 2 : 0));
  std::vector<std::string> extensions;
  for (const Word &word : wordsOfSource(source)) {
    const Vendor *own = word.inDirective ? vendorOf(word.text) : nullptr;
    vendor = vendor != nullptr ? vendor : own;
    if (own != nullptr && own == vendor && !std::ranges::contains(extensions, word.text))
      extensions.emplace_back(word.text);
  }
  if (vendor == nullptr)
    return std::nullopt;
  Device device{.assumption = "it is built for " + std::string(vendor->device) +
                              ", with each extension of that vendor that it names"};
  // Clang's target has these by itself.
  if (vendor != vendors.data())
    device.flags = {"-Ucl_intel_subgroups", "-Ucl_intel_subgroups_short"};
  for (const std::string &extension : extensions)
    device.flags.push_back("-D" + extension + "=1");
  return device;
}

} // namespace lockstep::frontend
