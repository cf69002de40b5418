#include "device/choose.h"

#include "device/survey.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::device {
namespace {

using launch::Api;

/// A large machine's GPUs can take many seconds to wake.
constexpr Seconds longestLoad{30};

Api apiOf(const Driver &driver) {
  return driver.kind == Driver::Kind::Cuda ? Api::Cuda : Api::OpenCL;
}

std::string_view nameOf(Api api) { return api == Api::Cuda ? "CUDA" : "OpenCL"; }

class Wish {
public:
  Wish(const std::string &text, const std::vector<Driver> &drivers, Api api)
      : text_(lowerCase(text)), api_(api) {
    if (text.empty())
      throw InputError("the name of a device is empty");
    isIndex_ = text.find_first_not_of("0123456789") == std::string::npos && text.size() <= 2;
    isType_ = text_ == "cpu" || text_ == "gpu" || text_ == "accelerator";
    namesDriver_ = !isIndex_ && !isType_ && text_ != "all" &&
                   std::ranges::any_of(drivers, [&](const Driver &driver) {
                     return apiOf(driver) == api && isPartOf(driver.name);
                   });
  }

  [[nodiscard]] bool wantsSimulator() const { return text_ == "sim" || text_ == "all"; }

  /// Other drivers are not loaded, so that a broken one costs no time.
  [[nodiscard]] bool needs(const Driver &driver) const {
    return isIndex_ ||
           (text_ != "sim" && apiOf(driver) == api_ && (!namesDriver_ || isPartOf(driver.name)));
  }

  [[nodiscard]] bool fits(const Driver &driver, const DeviceInfo &info, std::size_t index) const {
    if (!needs(driver) || info.api != api_)
      return false;
    if (isIndex_)
      return std::stoul(text_) == index;
    if (isType_)
      return text_ == device::nameOf(info.type);
    return text_ == "all" || namesDriver_ || isPartOf(info.name) || isPartOf(info.platform) ||
           isPartOf(info.vendor);
  }

  [[nodiscard]] const std::string &text() const { return text_; }

private:
  [[nodiscard]] bool isPartOf(const std::string &name) const {
    return lowerCase(name).contains(text_);
  }

  std::string text_;
  Api api_;
  bool isIndex_ = false;
  bool isType_ = false;
  bool namesDriver_ = false;
};

/// Gives the devices of a listing that `wanted` accepts, or its fault.
void take(const Listing &listing, Choice &choice, const auto &wanted) {
  if (listing.fault && !listing.isAbsent())
    choice.broken.push_back({.driver = listing.driver, .fault = *listing.fault});
  for (std::size_t place = 0; place < listing.devices.size(); ++place)
    if (wanted(listing.devices[place]))
      choice.devices.push_back({.driver = listing.driver,
                                .info = listing.devices[place],
                                .library = listing.library,
                                .place = place});
}

[[noreturn]] void refuse(const Wish &wish, Api api, const std::vector<Listing> &listings) {
  std::vector<std::string> names = {"sim"};
  for (const Listing &listing : listings)
    for (const DeviceInfo &info : listing.devices)
      if (info.api == api)
        names.push_back(std::format("'{}: {}'", listing.driver.name, info.name));
  throw InputError(std::format("no {} device fits '{}'; it found {} (see lockstep doctor)",
                               nameOf(api), wish.text(), join(names, ", ")));
}

} // namespace

std::string Device::label() const {
  return driver.kind == Driver::Kind::Simulator ? driver.name : driver.name + ": " + info.name;
}

Choice choose(const std::vector<std::string> &wishes, Api api, const WorkerOptions &options) {
  const std::vector<Driver> all = machineDrivers();
  std::vector<Wish> parsed;
  parsed.reserve(wishes.size());
  for (const std::string &wish : wishes)
    parsed.emplace_back(wish, all, api);

  std::vector<Driver> drivers;
  if (std::ranges::any_of(parsed, &Wish::wantsSimulator))
    drivers.push_back({.kind = Driver::Kind::Simulator, .name = "sim"});
  for (const Driver &driver : all)
    if (std::ranges::any_of(parsed, [&](const Wish &wish) { return wish.needs(driver); }))
      drivers.push_back(driver);
  WorkerOptions limited = options;
  limited.loadTimeout = options.loadTimeout.value_or(longestLoad);
  const auto listings =
      inParallel(drivers, [&](const Driver &driver) { return listDevices(driver, limited); });

  Choice choice;
  std::vector<bool> isMet(parsed.size());
  std::size_t index = 0;
  SeenLibraries seen;
  for (const Listing &listing : listings) {
    if (!listing.devices.empty() && seen.isRepeat(listing.devices.front()))
      continue;
    const bool isSimulator = listing.driver.kind == Driver::Kind::Simulator;
    // `all` means those that are there, and a machine may have just the small programs.
    if (isSimulator && listing.fault && listing.fault->cause == Fault::Cause::NoWorker &&
        !std::ranges::contains(parsed, "sim", &Wish::text))
      continue;
    take(listing, choice, [&](const DeviceInfo &info) {
      bool isWanted = false;
      for (const auto &[number, wish] : std::views::enumerate(parsed))
        if (isSimulator ? info.api == api && wish.wantsSimulator()
                        : wish.fits(listing.driver, info, index))
          isMet[number] = isWanted = true;
      index += isSimulator ? 0 : 1;
      return isWanted;
    });
  }
  for (const auto &[wish, met] : std::views::zip(parsed, isMet))
    if (!met && std::ranges::none_of(choice.broken, [&](const BrokenDriver &broken) {
          return broken.driver.kind == Driver::Kind::Simulator ? wish.wantsSimulator()
                                                               : wish.needs(broken.driver);
        }))
      refuse(wish, api, listings);
  return choice;
}

} // namespace lockstep::device
