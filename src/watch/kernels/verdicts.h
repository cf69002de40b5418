#pragma once

#include "watch/kernels/workbench.h"

#include <set>

namespace lockstep::watch {

/// A launch file with one test, which is to be proved for any value of some arguments.
struct ProofTask {
  std::string file;
  std::set<std::size_t> open;
};

/// Gives a result for each task. The number is the seconds that each may take.
using Prover =
    std::function<std::vector<verify::KernelResult>(const std::vector<ProofTask> &, double)>;

struct KernelVerdict {
  /// The worst of those on its launches.
  verify::KernelResult result;
  /// Where that launch was made.
  CallId call;
  std::uint64_t launches = 0;
  /// Its source is the text that `result.file` stands for.
  std::shared_ptr<const Build> build;
  std::vector<std::string> savedFiles;
};

struct VerdictOptions {
  double seconds = 20;
  /// For each kernel.
  std::size_t mostChecks = 2048;
  bool saves = false;
};

/// One for each kernel of each build, in the order of their first launches.
[[nodiscard]] std::vector<KernelVerdict> judgeKernels(const LaunchLog &log, Workbench &workbench,
                                                      const Prover &prove,
                                                      const VerdictOptions &options);

} // namespace lockstep::watch
