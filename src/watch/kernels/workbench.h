#pragma once

#include "device/session.h"
#include "launch/test_file.h"
#include "support/private_folder.h"
#include "watch/kernels/driver_macros.h"
#include "watch/launches.h"

namespace lockstep::watch {

/// The builds of a watched program as files and on the simulator. Each method throws InputError,
/// which says why, for a launch that cannot be checked.
class Workbench {
public:
  enum class Contents : std::uint8_t { Unknown, Captured };

  /// Sources are written to `saveFolder`, or if that is empty to a temporary one.
  Workbench(std::filesystem::path captures, const std::filesystem::path &saveFolder,
            double seconds);

  /// A launch file with that one test, in the folder for such files.
  [[nodiscard]] launch::TestFile fileFor(const Launch &launch);
  /// Writes it, and gives its path.
  [[nodiscard]] std::string write(launch::TestFile file);
  /// Writes a launch and its data to the folder that the user named, and gives the file's path.
  std::string save(const Launch &launch);

  [[nodiscard]] bool hasCapture(const Launch &launch) const;
  [[nodiscard]] const device::Results &survey(const Launch &launch, launch::Survey depth);
  /// Gives what the simulator saw, with `Verified` for nothing.
  [[nodiscard]] verify::KernelResult run(const Launch &launch, Contents contents,
                                         const Checks &checks);

  [[nodiscard]] const std::vector<device::Parameter> &parametersOf(const Launch &launch);
  [[nodiscard]] std::filesystem::path sourceOf(const Build &build) const;
  /// What of a build's options was not understood.
  [[nodiscard]] std::vector<std::string> ignoredOptions(const Build &build) const;
  [[nodiscard]] const std::filesystem::path &scratch() const { return scratch_.path(); }

private:
  struct Built {
    /// With no tests.
    launch::TestFile file;
    std::vector<std::string> ignored;
    device::Build simulated;
    std::string error;
  };

  Built &prepare(const Build &build);
  void writeSources(const Build &build) const;
  void compile(const Build &build, Built &built);
  /// A digest of all that a run depends on.
  [[nodiscard]] std::string inputOf(const Launch &launch, Contents contents);
  [[nodiscard]] std::filesystem::path captureOf(const Launch &launch, std::size_t place) const;
  device::Results simulate(const Launch &launch, Contents contents, launch::Simulation simulation);

  PrivateFolder scratch_;
  std::filesystem::path captures_;
  std::filesystem::path folder_;
  double seconds_;
  DriverMacros macros_;
  std::shared_ptr<device::Session> simulator_;
  std::map<std::string, Built> builds_;
  std::map<std::pair<const Launch *, launch::Survey>, device::Results> surveys_;
  /// The findings of each run so far.
  std::map<std::string, std::string> runs_;
  std::size_t written_ = 0;
};

} // namespace lockstep::watch
