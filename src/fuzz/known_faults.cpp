#include "fuzz/known_faults.h"

#include <algorithm>

namespace lockstep::fuzz {

using reduce::Symptom;
using reduce::Traits;

void KnownFaults::add(const reduce::Finding &finding) {
  remove(finding);
  const std::scoped_lock lock(mutex_);
  known_.push_back({finding});
}

void KnownFaults::remove(const reduce::Finding &finding) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(known_, [&](const Known &known) { return known.finding.folder == finding.folder; });
}

std::optional<std::string> KnownFaults::explain(const Symptom &symptom,
                                                const Traits &traits) const {
  const std::scoped_lock lock(mutex_);
  for (const Known &known : known_)
    if (known.finding.explains(symptom, traits))
      return known.finding.folder.filename();
  return std::nullopt;
}

std::optional<std::string> KnownFaults::twinOf(const reduce::Finding &finding) const {
  const std::scoped_lock lock(mutex_);
  for (const auto &[other, tried, failed] : known_)
    if (other.folder != finding.folder && other.isReduced && other.symptom == finding.symptom &&
        other.traits == finding.traits && other.lines <= finding.lines)
      return other.folder.filename();
  return std::nullopt;
}

void KnownFaults::noteTest(const Traits &traits, const std::vector<Symptom> &symptoms) {
  const std::scoped_lock lock(mutex_);
  for (auto &[finding, tried, failed] : known_) {
    if (!std::ranges::includes(traits, finding.traits))
      continue;
    ++tried;
    failed += std::ranges::contains(symptoms, finding.symptom) ? 1 : 0;
  }
}

bool KnownFaults::areTedious(const Traits &traits) const {
  constexpr std::uint64_t fewestFailures = 3;
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(known_, [&](const Known &known) {
    // A time-out costs as much as many tests.
    const std::uint64_t oneIn = known.finding.symptom.kind == Symptom::Kind::Timeout ? 30 : 5;
    return known.failed >= fewestFailures && known.failed * oneIn >= known.tried &&
           !known.finding.traits.empty() && std::ranges::includes(traits, known.finding.traits);
  });
}

std::size_t KnownFaults::size() const {
  const std::scoped_lock lock(mutex_);
  return known_.size();
}

} // namespace lockstep::fuzz
