#pragma once

#include "device/choose.h"
#include "run/run.h"
#include "verify/result.h"

#include <map>
#include <string>
#include <vector>

namespace lockstep::cli {

/// What the simulator saw, from TestResult::findings.
[[nodiscard]] verify::KernelResult readFindings(const std::string &findings);

struct RunSettings {
  std::vector<std::string> devices;
  device::WorkerOptions worker;
  run::Options options;
  bool overwrites = false;
};

/// The devices on which one thread runs launch files. They stay open from file to file.
class RunBench {
public:
  explicit RunBench(const RunSettings &settings) : settings_(settings) {}

  /// A result for each device. Throws InputError for a wish that no device fits.
  [[nodiscard]] std::vector<run::FileResult> run(const launch::TestFile &file);

private:
  struct Place {
    device::Device device;
    std::string label;
    std::shared_ptr<device::Session> session;
  };
  struct Places {
    std::vector<Place> usable;
    /// What to report of the rest, but for the file.
    std::vector<run::FileResult> unusable;
  };

  Places &placesFor(launch::Api api);
  void addPlaces(const std::string &wish, launch::Api api, Places &places) const;
  [[nodiscard]] run::FileResult runOn(Place &place, const launch::TestFile &file) const;

  const RunSettings &settings_;
  std::map<launch::Api, Places> places_;
};

} // namespace lockstep::cli
