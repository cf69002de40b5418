#include "doctor/cache.h"

#include "device/fields.h"
#include "device/process.h"
#include "doctor/machine.h"
#include "support/environment.h"
#include "support/files.h"

#include <algorithm>

namespace lockstep::device {
// NOLINTBEGIN(misc-use-internal-linkage): cereal finds these through the archive's namespace.
LOCKSTEP_FIELDS(doctor::Problem, kind, message, advice, fault, test)
LOCKSTEP_FIELDS(doctor::DeviceReport, index, info, passed, problems)
LOCKSTEP_FIELDS(doctor::DriverReport, driver, devices, problems)
LOCKSTEP_FIELDS(doctor::Report, drivers, problems, loaderIsSafe, isCached)
// NOLINTEND(misc-use-internal-linkage)
} // namespace lockstep::device

namespace lockstep::doctor {
namespace {

namespace fs = std::filesystem;
using device::bytesOf;

void keepDistinct(std::vector<std::string> &names) {
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
}

} // namespace

Cache::Cache(const std::vector<device::Driver> &drivers, const Options &options) {
  // Each copy of the worker has its own file, so no other release reads it.
  std::string workers = options.worker.string();
  for (const fs::path &place : device::placesOf("lockstep-worker"))
    workers += place.string();
  if (const fs::path folder = cacheFolder("doctor"); !folder.empty())
    file_ = folder / digestOf(bytesOf(drivers, workers));
}

std::optional<Report> Cache::read() const try {
  const std::string contents = readFile(file_).value_or("");
  const std::string_view record =
      std::string_view(contents).substr(std::min(digestLength, contents.size()));
  if (!contents.starts_with(digestOf(record)) ||
      std::chrono::abs(fs::file_time_type::clock::now() - fs::last_write_time(file_)) >
          std::chrono::days(1))
    return std::nullopt;
  device::Reader reader(std::as_bytes(std::span(record)));
  device::Footprint footprint;
  std::string state;
  reader(footprint, state);
  if (state != digestOf(stateOf(footprint)))
    return std::nullopt;
  Report report;
  reader(report);
  report.isCached = true;
  return report;
} catch (const std::runtime_error &) {
  return std::nullopt;
}

void Cache::write(const Report &report, const device::Footprint &footprint) const {
  if (file_.empty())
    return;
  device::Footprint distinct = footprint;
  keepDistinct(distinct.files);
  keepDistinct(distinct.variables);
  // Only a digest of the state, since variables may hold secrets.
  const std::string record = bytesOf(distinct, digestOf(stateOf(distinct)), report);
  std::error_code ignored;
  fs::create_directories(file_.parent_path(), ignored);
  replaceFile(file_, digestOf(record) + record);
}

void Cache::forget() const {
  std::error_code ignored;
  fs::remove(file_, ignored);
}

} // namespace lockstep::doctor
