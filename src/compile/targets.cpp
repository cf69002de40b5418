#include "compile/targets.h"

#include "device/cuda/cuda_library.h"
#include "device/survey.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::compile {
namespace {

using device::Choice;
using device::Device;
using device::Driver;
using launch::Api;

bool isReal(const Device &device) { return device.driver.kind != Driver::Kind::Simulator; }

void append(Choice &all, Choice more) {
  all.devices.append_range(more.devices);
  all.broken.append_range(more.broken);
}

Choice devicesOf(const std::vector<Driver> &drivers, const device::WorkerOptions &options) {
  Choice choice;
  for (const device::Listing &listing :
       inParallel(drivers, [&](const Driver &driver) { return listDevices(driver, options); })) {
    if (listing.fault && !listing.isAbsent())
      choice.broken.push_back({listing.driver, *listing.fault});
    for (std::size_t place = 0; place < listing.devices.size(); ++place)
      choice.devices.push_back({listing.driver, listing.devices[place], listing.library, place});
  }
  return choice;
}

Choice realDevices(Api api, const Filter &filter, const device::WorkerOptions &options) {
  if (api == Api::OpenCL && !filter.library.empty())
    return devicesOf({{Driver::Kind::Loader, "loader", filter.library, "--clpath"}}, options);
  std::vector<Driver> drivers = device::machineDrivers();
  std::erase_if(drivers, [&](const Driver &driver) {
    return (driver.kind == Driver::Kind::Cuda) != (api == Api::Cuda);
  });
  return devicesOf(drivers, options);
}

void applyFilter(const Filter &filter, Choice &choice) {
  const auto holds = [](const std::string &name, const std::string &part) {
    return lowerCase(name).contains(lowerCase(part));
  };
  std::vector<Device> kept;
  std::vector<std::string> listed;
  const Device *previous = nullptr;
  std::size_t platform = 0;
  std::size_t index = 0;
  for (const Device &device : choice.devices) {
    const device::DeviceInfo &info = device.info;
    if (previous != nullptr) {
      const bool isSame =
          previous->driver == device.driver && previous->info.platform == info.platform;
      platform += isSame ? 0 : 1;
      index = isSame ? index + 1 : 0;
    }
    previous = &device;
    listed.push_back(std::format("-p {} -d {} ({}, {}, {})", platform, index, info.platform,
                                 info.name, nameOf(info.type)));
    if (holds(info.platform, filter.platform) && holds(info.name, filter.device) &&
        filter.type.value_or(info.type) == info.type &&
        filter.platformIndex.value_or(platform) == platform &&
        filter.deviceIndex.value_or(index) == index)
      kept.push_back(device);
  }
  if (kept.empty() && choice.broken.empty())
    throw InputError("no OpenCL device meets those conditions; it found " +
                     (listed.empty() ? "none" : join(listed, ", ")));
  choice.devices = std::move(kept);
}

/// NVRTC stands in for an absent GPU where it is installed.
void addNvrtc(Choice &choice, const device::WorkerOptions &options) {
  choice.devices.append_range(devicesOf({device::nvrtcAlone()}, options).devices);
}

Choice byDefault(const Selection &selection, Api api, const device::WorkerOptions &options) {
  Choice choice = realDevices(api, selection.filter, options);
  if (api == Api::OpenCL && selection.filter != Filter{}) {
    applyFilter(selection.filter, choice);
    return choice;
  }
  std::erase_if(choice.devices, [](const Device &device) {
    return !device.info.hasCompiler || !device.info.isAvailable;
  });
  if (!choice.devices.empty())
    return choice;
  Choice clang;
  if (api != Api::Cuda || !selection.savesBinaries)
    clang = device::choose({"sim"}, api, options);
  if (api == Api::Cuda && clang.devices.empty())
    addNvrtc(choice, options);
  if (choice.devices.empty())
    append(choice, std::move(clang));
  return choice;
}

Choice byWishes(std::vector<std::string> wishes, Api api, const device::WorkerOptions &options) {
  const bool wantsNvrtc = api == Api::Cuda && std::erase_if(wishes, [](const std::string &wish) {
                                                return lowerCase(wish) == "nvrtc";
                                              }) != 0;
  Choice choice = wishes.empty() ? Choice() : device::choose(wishes, api, options);
  if (wantsNvrtc)
    append(choice, devicesOf({device::nvrtcAlone()}, options));
  else if (api == Api::Cuda && std::ranges::contains(wishes, "all", lowerCase) &&
           std::ranges::none_of(choice.devices, isReal))
    addNvrtc(choice, options);
  return choice;
}

void add(Targets &targets, Api api, const Choice &choice) {
  std::vector<Device> &devices = api == Api::Cuda ? targets.cuda : targets.openCl;
  for (const Device &device : choice.devices)
    if (std::ranges::none_of(devices, [&](const Device &other) {
          return other.driver == device.driver && other.info.name == device.info.name &&
                 other.info.platform == device.info.platform;
        }))
      devices.push_back(device);
  for (const device::BrokenDriver &broken : choice.broken)
    if (!std::ranges::contains(targets.broken, broken.driver, &device::BrokenDriver::driver))
      targets.broken.push_back(broken);
}

} // namespace

Targets findTargets(const Selection &selection, const std::set<Api> &apis,
                    const device::WorkerOptions &options) {
  Targets targets;
  if (selection.wishes.empty() || apis.size() == 1) {
    for (const Api api : apis)
      add(targets, api,
          selection.wishes.empty() ? byDefault(selection, api, options)
                                   : byWishes(selection.wishes, api, options));
    return targets;
  }
  // With sources in both languages, a wish need fit only one of them.
  for (const std::string &wish : selection.wishes) {
    std::vector<std::string> refusals;
    for (const Api api : apis) {
      try {
        add(targets, api, byWishes({wish}, api, options));
      } catch (const InputError &error) {
        refusals.emplace_back(error.what());
      }
    }
    if (refusals.size() == apis.size())
      throw InputError(join(refusals, "; "));
  }
  return targets;
}

} // namespace lockstep::compile
