#pragma once

#include "prove/prover.h"
#include "verify/runs.h"
#include "verify/sighting.h"
#include "verify/steering.h"

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace lockstep::verify {

/// Runs the prover's candidates, with several contents for the memory that they leave open.
class WitnessSearch {
public:
  WitnessSearch(const ir::Kernel &source, const prove::Request &asked)
      : kernel_(source), request_(asked), runs_(source, asked.deadline) {}

  /// The defects seen in the first run that shows any.
  [[nodiscard]] std::vector<Sighting> confirm(const prove::Suspicion &suspicion,
                                              const prove::Candidate &candidate);
  /// The same defect on the most ordinary input that can be found: one with well-formed offsets and
  /// indices, and no cell that is not needed.
  [[nodiscard]] Sighting plainest(Sighting sighting);
  [[nodiscard]] bool exercises(const prove::Candidate &candidate, const prove::Workout &workout);

  struct Trial {
    launch::Launch input;
    std::vector<Sighting> sightings;
    /// It shows nothing that a proof rules out or assumes away.
    bool isClean = false;
  };
  /// One short run with no suspicion in mind, which fills in the traces.
  [[nodiscard]] Trial trace(const prove::Candidate &candidate, std::size_t variant,
                            std::vector<simulate::Trace> &traces);

  /// Why the suspicion was not confirmed, as far as the runs tell.
  [[nodiscard]] prove::Suspicion::Cause causeOf(const prove::Suspicion &suspicion) const {
    const auto found = obstacles_.find(suspicion.sites);
    return found == obstacles_.end() ? suspicion.cause : found->second;
  }

private:
  using Groups = std::vector<launch::Dim3>;
  using Accept = std::function<bool(const Sighting &)>;

  [[nodiscard]] const Steering &steering();
  [[nodiscard]] std::vector<Lever> leversOf(const std::vector<bool> &slice);
  [[nodiscard]] simulate::RunOptions optionsFor(const Groups &groups) const;

  [[nodiscard]] bool hasSignals();
  [[nodiscard]] std::vector<Sighting> tryOrders(const prove::Suspicion &suspicion,
                                                const prove::Candidate &candidate);
  [[nodiscard]] std::vector<simulate::RunOptions> schedulesFor(const prove::Candidate &candidate);
  [[nodiscard]] std::vector<Sighting> tryVariants(const prove::Suspicion &suspicion,
                                                  const launch::Launch &partial,
                                                  simulate::RunOptions options,
                                                  std::size_t variants, bool dataSteers);
  [[nodiscard]] std::optional<Sighting> searchData(const prove::Suspicion &suspicion,
                                                   const std::vector<Lever> &levers,
                                                   const launch::Launch &start,
                                                   simulate::RunOptions options, bool keepsCells,
                                                   const Accept &accept);
  [[nodiscard]] std::vector<Sighting> sightingsIn(const simulate::RunResult &result,
                                                  const launch::Launch &input,
                                                  simulate::RunOptions options,
                                                  const prove::Suspicion &suspicion);
  [[nodiscard]] bool counts(const simulate::Finding &finding,
                            const prove::Suspicion &suspicion) const;

  [[nodiscard]] bool isHarmlessOverrun(const simulate::Finding &finding) const;

  const ir::Kernel &kernel_;
  const prove::Request &request_;
  Runs runs_;
  /// Made on first use, since a proof needs none.
  std::optional<Steering> steering_;
  /// Steps used by searches for contents.
  std::uint64_t searched_ = 0;
  bool ranLong_ = false;
  std::map<std::vector<ir::ValueId>, prove::Suspicion::Cause> obstacles_;
};

} // namespace lockstep::verify
