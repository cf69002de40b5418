#pragma once

#include "fuzz/known_faults.h"
#include "fuzz/schedule.h"
#include "fuzz/specimen.h"

namespace lockstep::fuzz {

/// One thread's means to test one device.
struct Station {
  reduce::Target target;
  reduce::Oracle &oracle;
  KnownFaults &known;
};

/// Decides which failures are worth a finding, and reduces those. Safe in any thread.
class Triage {
public:
  Triage(const Settings &settings, Schedule &schedule) : settings_(settings), schedule_(schedule) {}

  /// For a failure that is confirmed. Gives the name of the folder that stands for it.
  [[nodiscard]] std::string file(const Specimen &specimen, const launch::TestFile &failing,
                                 const reduce::Observation &seen, Station &station);
  /// For a finding whose reduction an earlier run did not finish.
  void resume(reduce::Finding finding, Station &station);

private:
  void shrink(reduce::Finding &finding, reduce::Answer start, Station &station);
  [[nodiscard]] bool hasTimeToSpare(double share) const;

  const Settings &settings_;
  Schedule &schedule_;
  std::atomic<double> reducingSeconds_ = 0;
  std::atomic<unsigned> reducingNow_ = 0;
};

} // namespace lockstep::fuzz
