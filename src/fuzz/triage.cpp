#include "fuzz/triage.h"

#include "reduce/reduce.h"
#include "support/files.h"

#include <algorithm>
#include <format>

namespace lockstep::fuzz {
namespace {

using reduce::Finding;
using reduce::Symptom;

/// A failure that looks like a known one may be another fault all the same. Such failures are
/// reduced while less than this share of the time has gone to reduction.
constexpr double shareForRepeats = 0.5;

std::string folderNameOf(const Specimen &specimen, const launch::TestFile &failing,
                         const Symptom &symptom, const device::Device &device) {
  std::string driver = device.driver.name.substr(0, 40);
  std::ranges::replace_if(
      driver, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  const reduce::DeviceIdentity identity = reduce::DeviceIdentity::of(device);
  // Machines that share the folder may have other devices or releases under one driver's name.
  return std::format("{}-{:.4}-{}-{}{}", driver, digestOf(identity.name + identity.driverVersion),
                     reduce::symptomNames.at(std::to_underlying(symptom.kind)),
                     specimen.kernel.seed,
                     failing.options == specimen.answer->file.options ? "" : "-plain");
}

std::string originOf(const Specimen &specimen, const generate::Wishes &wishes) {
  std::string origin = std::format("fuzz --seed {} --count 1", specimen.kernel.seed);
  for (const auto &[option, names] :
       {std::pair("--with", wishes.with.text()), {"--without", wishes.without.text()}})
    if (!names.empty())
      origin += std::format(" {} {}", option, names);
  return origin;
}

} // namespace

bool Triage::hasTimeToSpare(double share) const {
  return settings_.time && reducingNow_ < std::max<std::size_t>(settings_.jobs / 2, 1) &&
         reducingSeconds_ <
             share * schedule_.elapsed().count() * static_cast<double>(settings_.jobs);
}

void Triage::shrink(Finding &finding, reduce::Answer start, Station &station) {
  const device::Seconds began = schedule_.elapsed();
  ++reducingNow_;
  reduce::reduce(
      finding, std::move(start), {}, station.oracle, station.target,
      {.limit = settings_.reductionTime, .isInterrupted = [&] { return schedule_.mustStop(); }});
  --reducingNow_;
  reducingSeconds_ += (schedule_.elapsed() - began).count();
  station.known.add(finding);
}

std::string Triage::file(const Specimen &specimen, const launch::TestFile &failing,
                         const reduce::Observation &seen, Station &station) {
  const Symptom &symptom = *seen.symptom;
  const bool reduces = settings_.reductionTime.count() > 0;
  const std::optional<std::string> alike = station.known.explain(symptom, specimen.traits);
  if (alike && (symptom.isTelling || symptom.kind == Symptom::Kind::Timeout || !reduces ||
                !hasTimeToSpare(shareForRepeats)))
    return *alike;

  const device::Device &device = station.target.device();
  Finding finding = {.folder = settings_.folder / folderNameOf(specimen, failing, symptom, device),
                     .device = reduce::DeviceIdentity::of(device),
                     .symptom = symptom,
                     .origin = originOf(specimen, settings_.seeds.wishes)};
  // A run that was killed may have got further with it.
  if (isPresent(finding.folder / reduce::recordName))
    return finding.folder.filename();
  reduce::Answer start = {failing, specimen.answer->outline};
  reduce::save(finding, start, seen);
  station.known.add(finding);
  if (!alike)
    schedule_.announce(std::format("{}: {}", finding.folder.string(), symptom.text()));
  if (reduces)
    shrink(finding, std::move(start), station);
  if (const std::optional<std::string> twin = station.known.twinOf(finding)) {
    station.known.remove(finding);
    std::error_code stays;
    std::filesystem::remove(finding.folder / reduce::recordName, stays);
    std::filesystem::remove_all(finding.folder, stays);
    return *twin;
  }
  return finding.folder.filename();
}

void Triage::resume(Finding finding, Station &station) {
  if (settings_.reductionTime.count() <= finding.reductionSeconds)
    return;
  if (auto start = station.oracle.answer(reduce::launchOf(finding), {}))
    shrink(finding, std::move(*start), station);
}

} // namespace lockstep::fuzz
