#pragma once

#include "emi/injector.h"
#include "emi/outputs.h"
#include "watch/watch.h"

namespace lockstep::emi {

/// One source under one set of options, and its launches.
struct Unit {
  /// Each as `reduce::isolate` gives it.
  std::vector<launch::TestFile> launches;
  Injector injector;
  /// By block and substitution.
  std::map<Variant, std::string> sources;

  [[nodiscard]] const std::string &sourceOf(const Variant &variant) const {
    return sources.at({true, variant.substitutes || variant.block == emptyBlock, variant.block});
  }
  void prepare(const Variant &variant, reduce::Oracle &oracle);
  /// With the dead array among its arguments.
  [[nodiscard]] launch::TestFile variantOf(const launch::TestFile &launch,
                                           const Variant &variant) const;
};

/// Why the kernels might give two results on a driver that is right.
struct Doubt {
  std::string message;
  /// A kernel has a defect for certain.
  bool isDefect = false;
  std::optional<verify::KernelResult> seen;
};

/// Groups launches that share a build, and checks each on the simulator. Throws InputError.
struct Checked {
  std::vector<Unit> units;
  std::vector<Doubt> doubts;
};
[[nodiscard]] Checked checkLaunches(const std::vector<launch::TestFile> &files,
                                    reduce::Oracle &oracle);

struct Outcome {
  /// Okay unless it went wrong in some way other than by its values.
  Result result = Result::Okay;
  std::string detail;
  Outputs outputs;
};

/// Runs variants in one thread. Throws InputError where the driver is not to blame.
using Runner = std::function<Outcome(const Variant &)>;

struct Workload {
  std::string name;
  std::vector<Unit> units;
  std::vector<Doubt> doubts;
  /// The kernels that are in no unit, each with the reason.
  std::vector<std::string> unreached;
  /// For findings. Absent if a program has picked one that is not known.
  std::optional<device::Device> device;
  /// The workload must stay where it is while a runner lives.
  std::function<Runner(const Workload &)> makeRunner;
  /// Several may run at once.
  bool isReentrant = false;
};

using Timeout = std::optional<device::Seconds>;

/// Both throw InputError.
[[nodiscard]] Workload launchWorkload(const launch::TestFile &file, const device::Device &device,
                                      Timeout timeout);
/// With no device the program picks its own. The launches that it saves go to `scratch`.
[[nodiscard]] Workload programWorkload(const std::vector<std::string> &command,
                                       const std::optional<device::Device> &device, Timeout timeout,
                                       const watch::Services &services,
                                       const std::filesystem::path &scratch);

/// The program was stopped by the user.
class Interrupted : public std::exception {};

} // namespace lockstep::emi
