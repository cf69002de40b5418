#include "library/check.h"

#include "doctor/answer.h"
#include "doctor/users_tests.h"
#include "library/errors.h"
#include "support/error.h"
#include "support/text.h"

#include <list>
#include <memory>
#include <utility>

namespace lockstep::library {
namespace {

struct OwnedReport : lockstep_report {
  std::string text;
  std::list<FoundDevice> found;
  std::vector<const lockstep_device_info *> pointers;
};

constexpr lockstep_report noMemory = {LOCKSTEP_SYSTEM_ERROR, "out of memory", nullptr, 0, 0};

std::filesystem::path pathOf(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

void describe(FoundDevice &device) {
  static_assert(LOCKSTEP_GPU == std::to_underlying(device::DeviceType::Gpu) &&
                LOCKSTEP_OTHER_DEVICE == std::to_underlying(device::DeviceType::Other));
  const device::DeviceInfo &info = device.info;
  for (const std::vector<std::string> *names : {&info.extensions, &info.features})
    for (const std::string &name : *names)
      device.extensionList += name + ' ';
  static_cast<lockstep_device_info &>(device) = {
      .name = info.name.c_str(),
      .platform = info.platform.c_str(),
      .vendor = info.vendor.c_str(),
      .vendor_id = info.vendorId,
      .driver_version = info.driverVersion.c_str(),
      .driver_origin = device.driver.origin.ends_with(".icd") ? device.driver.origin.c_str() : "",
      .type = static_cast<lockstep_device_type>(info.type),
      .is_cuda = info.api == launch::Api::Cuda ? 1 : 0,
      .version_major = info.version.major,
      .version_minor = info.version.minor,
      .extensions = device.extensionList.c_str(),
      .global_memory = info.globalBytes,
      .local_memory = info.localBytes,
      .largest_buffer = info.largestBufferBytes,
      .largest_group = info.largestGroup,
      .compute_units = info.computeUnits};
}

void check(std::string_view text, const lockstep_options &options, OwnedReport &result) {
  const doctor::Requirements requirements(text);
  // Waking the other interface's drivers would only cost time.
  doctor::Options examination = {.examinesOpenCl = requirements.api() == launch::Api::OpenCL,
                                 .examinesCuda = requirements.api() == launch::Api::Cuda,
                                 .usesCache = (options.flags & LOCKSTEP_NO_CACHE) == 0,
                                 .worker = workerOf(options)};
  examination.timeout = timeoutOf(options, examination.timeout);
  for (const char *const *test = options.self_tests; test != nullptr && *test != nullptr; ++test)
    examination.selfTests.push_back(launch::readTestFile(*test));
  doctor::checkLanguages(examination.selfTests, requirements.api());

  const doctor::Report report = doctor::examine(examination);
  const doctor::Answer answer = doctor::answer(report, requirements);
  result.loader_is_safe = report.loaderIsSafe ? 1 : 0;
  if (answer.usable.empty())
    throw StatusError(LOCKSTEP_NO_DEVICE, join(answer.reasons, "\n"));
  for (const doctor::Answer::Usable &usable : answer.usable) {
    describe(result.found.emplace_back(lockstep_device_info{}, usable.driver->driver, usable.place,
                                       usable.device().info));
    result.pointers.push_back(&result.found.back());
  }
  result.devices = result.pointers.data();
  result.device_count = result.pointers.size();
}

} // namespace

device::Seconds timeoutOf(const lockstep_options &options, device::Seconds usual) {
  if (!(options.timeout_seconds >= 0))
    throw InputError("timeout_seconds is negative");
  return options.timeout_seconds == 0 ? usual : device::Seconds(options.timeout_seconds);
}

std::filesystem::path workerOf(const lockstep_options &options) {
  return pathOf(options.worker == nullptr ? "" : options.worker);
}

} // namespace lockstep::library

using namespace lockstep::library;

const lockstep_report *lockstep_check(const char *requirements,
                                      const lockstep_options *options) try {
  auto report = std::make_unique<OwnedReport>();
  lockstep_error *error = nullptr;
  report->status = guarded(&error, [&] {
    check(requirements == nullptr ? "" : requirements,
          options == nullptr ? lockstep_options{} : *options, *report);
  });
  const std::unique_ptr<lockstep_error, void (*)(lockstep_error *)> owner(error,
                                                                          lockstep_error_free);
  report->text = error == nullptr ? "" : error->message;
  report->reason = report->text.c_str();
  return report.release();
} catch (const std::bad_alloc &) {
  return &noMemory;
}

void lockstep_report_free(const lockstep_report *report) {
  if (report != &noMemory)
    const std::unique_ptr<const OwnedReport> owner(static_cast<const OwnedReport *>(report));
}
