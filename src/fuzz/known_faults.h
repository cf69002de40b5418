#pragma once

#include "reduce/finding.h"

#include <mutex>

namespace lockstep::fuzz {

/// The findings on one device so far, and how often kernels like them fail. Safe in any thread.
class KnownFaults {
public:
  /// Takes the place of one in the same folder.
  void add(const reduce::Finding &finding);
  void remove(const reduce::Finding &finding);

  /// The name of the folder of a finding that a failure may repeat.
  [[nodiscard]] std::optional<std::string> explain(const reduce::Symptom &symptom,
                                                   const reduce::Traits &traits) const;
  /// The same for another finding, which this one would add nothing to.
  [[nodiscard]] std::optional<std::string> twinOf(const reduce::Finding &finding) const;

  void noteTest(const reduce::Traits &traits, const std::vector<reduce::Symptom> &symptoms);
  /// Whether kernels with these traits have shown one fault too often to be worth their time.
  [[nodiscard]] bool areTedious(const reduce::Traits &traits) const;
  [[nodiscard]] std::size_t size() const;

private:
  struct Known {
    reduce::Finding finding;
    /// Of the tests that have its traits.
    std::uint64_t tried = 0;
    std::uint64_t failed = 0;
  };

  mutable std::mutex mutex_;
  std::vector<Known> known_;
};

} // namespace lockstep::fuzz
