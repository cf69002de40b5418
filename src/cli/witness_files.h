#pragma once

#include "cli/run_bench.h"
#include "verify/result.h"

#include <filesystem>
#include <string>

namespace lockstep::cli {

/// Saves witnesses as launch files in one folder, and runs each to see that it shows its defect.
class WitnessFiles {
public:
  WitnessFiles(std::filesystem::path folder, device::Seconds timeout);

  /// Sets `witnessFile` for each defect that can be replayed, and `whyNotSaved` for the rest.
  /// Throws InputError if the folder cannot be written.
  void save(verify::KernelResult &result);

private:
  void save(const verify::KernelResult &result, verify::Defect &defect);
  [[nodiscard]] launch::TestFile fileFor(const verify::KernelResult &result,
                                         const verify::Defect &defect) const;
  [[nodiscard]] std::string relative(const std::string &path) const;
  /// Empty if it shows the defect, and else what happens instead.
  [[nodiscard]] std::string objection(const launch::TestFile &file, const verify::Defect &defect);
  [[nodiscard]] std::string write(const std::string &stem, const std::string &text) const;

  std::filesystem::path folder_;
  RunSettings settings_;
  RunBench bench_{settings_};
};

} // namespace lockstep::cli
