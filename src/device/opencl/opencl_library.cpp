#include "device/opencl/opencl_library.h"

#include "device/opencl/session.h"

#include <algorithm>
#include <format>

namespace lockstep::device {
namespace {

using namespace opencl;

/// Drivers set themselves up in their first calls, and not all of them under a lock.
std::mutex &firstCalls() {
  static std::mutex mutex;
  return mutex;
}

std::vector<cl_device_id> devicesOf(const Api &api, cl_platform_id platform) {
  constexpr cl_uint mostDevices = 1024;
  constexpr auto entry = LOCKSTEP_CL(clGetDeviceIDs);
  cl_uint count = 0;
  const cl_int code = api.attempt(entry, platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (code == CL_DEVICE_NOT_FOUND)
    return {};
  check(entry.name, code);
  if (count > mostDevices)
    throwGarbage(entry.name, std::format("it counted {} devices", count));
  std::vector<cl_device_id> devices(count);
  if (count != 0)
    api.call(entry, platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
  if (std::ranges::contains(devices, nullptr))
    throwGarbage(entry.name, "it listed a null device");
  return devices;
}

class OpenClLibrary final : public Library {
public:
  OpenClLibrary(const Driver &driver, const Trace &trace)
      : api_(std::make_shared<Api>(driver, trace)) {}

  std::vector<DeviceInfo> devices() override {
    const std::scoped_lock lock(firstCalls());
    return during(Stage::Enumerate, [&] {
      std::vector<DeviceInfo> described;
      for (const Place place : places())
        described.push_back(describeDevice(*api_, place));
      return described;
    });
  }

  std::shared_ptr<Session> open(std::size_t place) override {
    const std::scoped_lock lock(firstCalls());
    return during(Stage::Context, [&] {
      if (place >= places().size())
        throwGarbage("clGetDeviceIDs", "a device has gone from its list");
      return openSession(api_, places()[place]);
    });
  }

  void checkReleases() override { api_->checkReleases(); }

private:
  const std::vector<Place> &places() {
    if (!places_) {
      std::vector<Place> found;
      for (cl_platform_id platform : api_->platforms())
        for (cl_device_id device : devicesOf(*api_, platform))
          found.push_back({.platform = platform, .device = device});
      places_ = std::move(found);
    }
    return *places_;
  }

  std::shared_ptr<const Api> api_;
  std::optional<std::vector<Place>> places_;
};

} // namespace

std::shared_ptr<Library> loadOpenCl(const Driver &driver, const Trace &trace) {
  return std::make_shared<OpenClLibrary>(driver, trace);
}

} // namespace lockstep::device
