#pragma once

#include "prove/prover.h"
#include "simulate/simulator.h"

#include <optional>
#include <set>
#include <vector>

namespace lockstep::verify {

/// A defect that the simulator saw.
struct Sighting {
  simulate::Finding finding;
  launch::Launch input;
};

/// Runs the prover's candidates, with several contents for the memory that they leave open.
class WitnessSearch {
public:
  WitnessSearch(const ir::Kernel &source, const prove::Request &asked)
      : kernel_(source), request_(asked) {}

  /// The defects seen in the first run that shows any.
  [[nodiscard]] std::vector<Sighting> confirm(const prove::Suspicion &suspicion,
                                              const prove::Candidate &candidate);
  /// Whether a run comes to all these instructions, more than once if they are in a loop.
  [[nodiscard]] bool exercises(const prove::Candidate &candidate,
                               const std::vector<ir::ValueId> &sites);

  /// Whether a race showed for this suspicion, but only of equal values.
  [[nodiscard]] bool sawOnlyEqualValues(const prove::Suspicion &suspicion) const {
    return ofEqualValues_.contains(suspicion.sites);
  }

private:
  [[nodiscard]] launch::Launch completed(const launch::Launch &partial, std::size_t variant) const;
  [[nodiscard]] simulate::RunResult
  run(const launch::Launch &input, const std::vector<launch::Dim3> &groups, const Checks &checks);
  [[nodiscard]] bool counts(const simulate::Finding &finding,
                            const prove::Suspicion &suspicion) const;

  const ir::Kernel &kernel_;
  const prove::Request &request_;
  /// Made on first use, since a proof needs none.
  std::optional<simulate::Simulator> simulator_;
  std::set<std::vector<ir::ValueId>> ofEqualValues_;
};

} // namespace lockstep::verify
