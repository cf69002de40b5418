#pragma once

#include <cstdint>
#include <set>

namespace lockstep {

enum class DefectKind : std::uint8_t {
  Race,
  Divergence,
  OutOfBounds,
  Assertion,
  Overflow,
  // Only a simulated run looks for the rest.
  Uninitialised,
  Misalignment,
  DivisionByZero,
};

/// What counts as a defect. The prover and the simulator read the same settings.
struct Checks {
  std::set<DefectKind> kinds = {DefectKind::Race, DefectKind::Divergence, DefectKind::OutOfBounds,
                                DefectKind::Assertion, DefectKind::Overflow};
  /// Tolerate writes of the same value, and writes that leave their cell unchanged.
  bool tolerateBenignRaces = true;
  bool racesBetweenGroups = true;
  /// Each run of this many consecutive threads finishes an instruction before any of them starts
  /// the next. Zero means that no threads run in lock-step.
  std::uint32_t lockStepWidth = 0;
  /// Give no allowance to a 32-bit index that only a huge open size can wrap.
  bool strictOverflow = false;

  [[nodiscard]] bool has(DefectKind kind) const { return kinds.contains(kind); }

  /// All that the simulator can see, where the default is all that the prover can rule out.
  [[nodiscard]] static Checks ofRuns() {
    Checks all;
    all.kinds.insert(
        {DefectKind::Uninitialised, DefectKind::Misalignment, DefectKind::DivisionByZero});
    return all;
  }
};

} // namespace lockstep
