#pragma once

#include "emi/workload.h"
#include "reduce/finding.h"

namespace lockstep::emi {

struct Plan {
  /// In the order of the rows.
  std::vector<Variant> variants;
  bool skipsRepeats = true;
  std::size_t jobs = 1;
  /// For findings.
  std::filesystem::path folder;
  device::Seconds timeout{30};
  /// For each finding. Zero to reduce none.
  device::Seconds reductionTime{180};

  std::function<bool()> isInterrupted;
  /// Both are called by one thread at a time.
  std::function<void(const Row &)> onRow;
  std::function<void(const std::string &)> announce;
};

struct Experiment {
  std::vector<Row> rows;
  /// Why the rows, good or bad, prove less than they might.
  std::vector<std::string> caveats;
  /// The output changes with no block in it, so nothing can be compared.
  bool isUnrepeatable = false;
  bool isComplete = true;
};

/// Runs the variants, and each that fails again. Throws InputError.
[[nodiscard]] Experiment runExperiment(Workload &workload, const Plan &plan);

/// Looks for a single launch that shows each kind of failure on the workload's device, and saves
/// and reduces it.
[[nodiscard]] std::vector<reduce::Finding>
fileFindings(const Workload &workload, const std::vector<Row> &rows, const Plan &plan);

} // namespace lockstep::emi
