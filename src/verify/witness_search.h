#pragma once

#include "prove/prover.h"
#include "simulate/simulator.h"

#include <map>
#include <optional>
#include <vector>

namespace lockstep::verify {

/// A defect that the simulator saw.
struct Sighting {
  simulate::Finding finding;
  launch::Launch input;
  bool usesUninitialised = false;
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

  /// Why the suspicion was not confirmed, as far as the runs tell.
  [[nodiscard]] prove::Suspicion::Cause causeOf(const prove::Suspicion &suspicion) const {
    const auto found = obstacles_.find(suspicion.sites);
    return found == obstacles_.end() ? suspicion.cause : found->second;
  }

private:
  [[nodiscard]] launch::Launch completed(const launch::Launch &partial, std::size_t variant) const;
  [[nodiscard]] simulate::RunResult
  run(const launch::Launch &input, const std::vector<launch::Dim3> &groups, const Checks &checks);
  [[nodiscard]] bool counts(const simulate::Finding &finding,
                            const prove::Suspicion &suspicion) const;

  [[nodiscard]] bool isHarmlessOverrun(const simulate::Finding &finding) const;

  const ir::Kernel &kernel_;
  const prove::Request &request_;
  /// Made on first use, since a proof needs none.
  std::optional<simulate::Simulator> simulator_;
  std::map<std::vector<ir::ValueId>, prove::Suspicion::Cause> obstacles_;
};

} // namespace lockstep::verify
