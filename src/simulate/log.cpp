#include "simulate/log.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace lockstep::simulate {

Log::Log(const Grid &threads, const RunOptions &chosen, std::size_t blocks)
    : grid_(threads), options_(chosen), stepLimit_(options_.maxSteps) {
  result_.blockVisits.resize(blocks);
  result_.blockThreads.resize(blocks);
}

Log::Key Log::keyOf(DefectKind kind, ir::ValueId first, ir::ValueId second) {
  return {kind, std::min(first, second), std::max(first, second)};
}

Log::Key Log::keyOf(const Finding &finding) {
  return keyOf(finding.kind, finding.parties.front().instruction,
               finding.parties.back().instruction);
}

bool Log::isNews(DefectKind kind, ir::ValueId first, ir::ValueId second, bool invented) const {
  const auto earlier = reported_.find(keyOf(kind, first, second));
  return earlier == reported_.end() || (earlier->second && !invented && !inDoubt_);
}

void Log::limitStepsAfterFinding() {
  if (result_.steps < stepLimit_)
    stepLimit_ = result_.steps + std::min(options_.stepsAfterFinding, stepLimit_ - result_.steps);
}

void Log::report(Finding finding) {
  const Key key = keyOf(finding);
  const auto [kind, first, second] = key;
  const bool isChecked = options_.checks.has(kind);
  if (!isNews(kind, first, second, finding.invented) ||
      (kind == DefectKind::Assertion && !isChecked))
    return;
  finding.invented |= inDoubt_;
  // A witness takes the place of an invented finding.
  if (!reported_.insert_or_assign(key, finding.invented).second)
    std::erase_if(result_.findings, [&](const Finding &other) { return keyOf(other) == key; });
  if (isChecked && !finding.invented)
    limitStepsAfterFinding();
  result_.findings.push_back(std::move(finding));
}

void Log::warn(Warning::Kind kind, Thread thread, ir::ValueId instruction, Party::Action action,
               ir::ObjectId object, std::int64_t byteOffset) {
  constexpr std::array defects = {DefectKind::Uninitialised, DefectKind::Misalignment,
                                  DefectKind::DivisionByZero};
  if (!warned_.emplace(kind, instruction).second)
    return;
  if (const DefectKind defect = defects.at(std::to_underlying(kind)); options_.checks.has(defect))
    report({.kind = defect,
            .parties = {party(thread, instruction, action)},
            .object = object,
            .byteOffset = byteOffset});
  else
    result_.warnings.push_back({kind, party(thread, instruction, action)});
}

void Log::noteUse(Taint taint, Thread thread, ir::ValueId instruction) {
  if ((taint & (uninitialised | partlyUninitialised)) != 0)
    warn(Warning::Kind::UninitialisedUse, thread, instruction, Party::Action::Compute);
  if ((taint & madeUp) == 0 || result_.reliance)
    return;
  noteReliance({party(thread, instruction, Party::Action::Compute)});
  // A loop over unknown contents may never end.
  if (options_.device && std::ranges::any_of(options_.device->memory | std::views::values,
                                             &launch::Argument::isUnknown))
    limitStepsAfterFinding();
}

void Log::doubtEverything() {
  inDoubt_ = true;
  for (Finding &finding : result_.findings)
    finding.invented = true;
}

void Log::noteVisits(ir::BlockId block, std::span<const std::uint32_t> visits) {
  result_.blockVisits[block] = std::max(result_.blockVisits[block], std::ranges::max(visits));
  result_.blockThreads[block] +=
      static_cast<std::uint32_t>(std::ssize(visits) - std::ranges::count(visits, 0));
}

bool Log::wantsRead(ir::ValueId instruction, ir::ObjectId object, std::int64_t offset) {
  constexpr std::size_t mostPlaces = 40;
  auto &places = traced_[instruction];
  return places.size() < mostPlaces && places.emplace(object, offset).second;
}

void Log::end(RunResult::End how, std::string detail, std::optional<Party> where) {
  if (hasEnded())
    return;
  result_.end = how;
  result_.endedAt = where;
  result_.detail = std::move(detail);
}

void Log::endForSteps() {
  if (stepLimit_ < options_.maxSteps)
    end(RunResult::End::Stopped, "a defect was found");
  else
    end(RunResult::End::OutOfSteps, "the limit on steps was reached");
}

} // namespace lockstep::simulate
