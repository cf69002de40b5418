#pragma once

#include "simulate/grid.h"
#include "simulate/simulator.h"

#include <map>
#include <set>
#include <string>
#include <tuple>

namespace lockstep::simulate {

/// Collects the result of a run, and decides when it is over.
class Log {
public:
  Log(const Grid &threads, const RunOptions &chosen, std::size_t blocks);

  [[nodiscard]] Party party(Thread thread, ir::ValueId instruction, Party::Action action) const {
    return {grid_.id(thread), instruction, action, std::nullopt};
  }

  /// Whether such a finding would add to the result; cheaper to ask than to build one.
  [[nodiscard]] bool isNews(DefectKind kind, ir::ValueId first, ir::ValueId second,
                            bool invented) const;
  void report(Finding finding);
  /// Reports a finding instead where its kind is checked. The place is that of an access.
  void warn(Warning::Kind kind, Thread thread, ir::ValueId instruction, Party::Action action,
            ir::ObjectId object = ir::none, std::int64_t byteOffset = 0);
  /// For a value that decides something: warns of an uninitialised one, and notes a made-up one.
  void noteUse(Taint taint, Thread thread, ir::ValueId instruction);

  void noteInvention(ir::ValueId instruction) { result_.inventions.insert(instruction); }
  void noteReliance(const Reliance &reliance) {
    if (!result_.reliance)
      result_.reliance = reliance;
  }

  /// A made-up value has decided how threads synchronise: no later finding is a witness.
  void doubtWhatFollows() { inDoubt_ = true; }
  /// A made-up value has decided whether the run counts: no finding at all is a witness.
  void doubtEverything();

  /// Counts steps, and ends the run when they are used up.
  void spend(std::uint64_t steps) {
    result_.steps += steps;
    if (result_.steps > stepLimit_) [[unlikely]]
      endForSteps();
  }
  [[nodiscard]] std::uint64_t steps() const { return result_.steps; }
  /// `visits` is by lane, for one group.
  void noteVisits(ir::BlockId block, std::span<const std::uint32_t> visits);
  void noteTolerated(ir::ValueId first, ir::ValueId second) {
    result_.tolerated.insert(std::minmax(first, second));
  }
  /// Whether to list a read by a traced instruction: it is at a new place, and among the first.
  [[nodiscard]] bool wantsRead(ir::ValueId instruction, ir::ObjectId object, std::int64_t offset);
  void noteRead(const InitialRead &read) { result_.reads.push_back(read); }

  [[nodiscard]] std::string &printed() { return result_.printed; }

  /// The first reason stands.
  void end(RunResult::End how, std::string detail, std::optional<Party> where = std::nullopt);
  [[nodiscard]] bool hasEnded() const { return result_.end != RunResult::End::Finished; }
  /// Whether the result has nothing in it whose order or wording depends on the schedule.
  [[nodiscard]] bool isUneventful() const {
    return !hasEnded() && !inDoubt_ && !result_.reliance && result_.findings.empty() &&
           result_.printed.empty();
  }
  [[nodiscard]] const std::set<ir::ValueId> &inventions() const { return result_.inventions; }
  [[nodiscard]] RunResult take() { return std::move(result_); }

private:
  using Key = std::tuple<DefectKind, ir::ValueId, ir::ValueId>;

  [[nodiscard]] static Key keyOf(DefectKind kind, ir::ValueId first, ir::ValueId second);
  [[nodiscard]] static Key keyOf(const Finding &finding);
  void limitStepsAfterFinding();
  void endForSteps();

  const Grid &grid_;
  const RunOptions &options_;
  RunResult result_;
  std::uint64_t stepLimit_;
  bool inDoubt_ = false;
  /// Whether the finding with each key is invented.
  std::map<Key, bool> reported_;
  std::set<std::pair<Warning::Kind, ir::ValueId>> warned_;
  std::map<ir::ValueId, std::set<std::pair<ir::ObjectId, std::int64_t>>> traced_;
};

} // namespace lockstep::simulate
