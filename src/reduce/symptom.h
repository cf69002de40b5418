#pragma once

#include "run/result.h"

#include <array>

namespace lockstep::reduce {

/// The way in which a driver fails, with nothing in it that differs from one kernel to the next.
struct Symptom {
  enum class Kind : std::uint8_t { WrongCode, BuildFailure, Crash, Timeout };

  Kind kind = Kind::WrongCode;
  std::string detail;
  /// The detail names a place in the driver, and so tells one fault from another.
  bool isTelling = false;

  /// "crash: signal 11 at libpocl.so.2 foo"
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Symptom &, const Symptom &) = default;
};

inline constexpr auto symptomNames =
    std::to_array<std::string_view>({"wrong-code", "build-failure", "crash", "timeout"});

[[nodiscard]] Symptom symptomOf(const device::Fault &fault);
/// Of a valid source that the driver has rejected.
[[nodiscard]] Symptom symptomOf(const run::BuildResult &build);

} // namespace lockstep::reduce
