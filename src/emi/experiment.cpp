#include "emi/experiment.h"

#include "emi/table.h"
#include "support/parallel.h"

#include <algorithm>
#include <format>
#include <mutex>

namespace lockstep::emi {
namespace {

constexpr unsigned baselineRuns = 3;
constexpr unsigned mostRepeats = 10;

class Unrepeatable : public std::runtime_error {
public:
  explicit Unrepeatable(const std::string &how)
      : std::runtime_error("two of its runs with no dead block differ: " + how) {}
};

Outcome judged(Outcome outcome, const Outputs &expected) {
  if (outcome.result == Result::Okay)
    if (std::optional<std::string> difference = differenceOf(outcome.outputs, expected))
      return {Result::BadDiff, std::move(*difference)};
  return outcome;
}

class Experimenter {
public:
  Experimenter(Workload &workload, const Plan &plan) : workload_(workload), plan_(plan) {}

  Experiment run() && {
    try {
      prepareSources();
      Runner first = workload_.makeRunner(workload_);
      runBaselines(first);
      if (!workload_.isReentrant || plan_.jobs == 1)
        work(first);
      else
        std::ignore = inParallel(std::vector<int>(plan_.jobs), [&](int /*job*/) {
          Runner own = workload_.makeRunner(workload_);
          return work(own), true;
        });
    } catch (const Unrepeatable &why) {
      experiment_.isUnrepeatable = true;
      experiment_.caveats.emplace_back(why.what());
    } catch (const Interrupted &) { // NOLINT(bugprone-empty-catch): the rows show it.
    }
    experiment_.isComplete = written_ == plan_.variants.size();
    return std::move(experiment_);
  }

private:
  /// All at once, since no engine may be running beside a user's program.
  void prepareSources() {
    reduce::Oracle oracle;
    for (Unit &unit : workload_.units) {
      unit.prepare({}, oracle);
      for (const Variant &variant : plan_.variants) {
        if (plan_.isInterrupted())
          throw Interrupted();
        unit.prepare(variant, oracle);
      }
    }
  }

  static Outcome baseline(Runner &runner, bool optimises) {
    const Variant empty = {.optimises = optimises};
    const Outcome first = runner(empty);
    for (unsigned run = 1; run < baselineRuns; ++run)
      if (const Outcome again = judged(runner(empty), first.outputs); again.result != first.result)
        throw Unrepeatable(again.detail.empty() ? first.detail : again.detail);
    return first;
  }

  /// Each setting of the optimiser has its own, and where that fails the other's stands in.
  void runBaselines(Runner &runner) {
    std::map<bool, Outcome> found;
    for (const Variant &variant : plan_.variants)
      if (!found.contains(variant.optimises))
        found[variant.optimises] = baseline(runner, variant.optimises);
    const auto works = [&](bool optimises) {
      return found.contains(optimises) && found[optimises].result == Result::Okay;
    };
    for (const bool optimises : {true, false})
      if (!works(!optimises) && !found.contains(optimises) && !found.empty())
        found[optimises] = baseline(runner, optimises);
    if (!found.empty() && !works(true) && !works(false))
      throw InputError("with the empty block, " + found[true].detail);
    const bool mustAgree = std::ranges::none_of(
        workload_.units, [](const Unit &unit) { return unit.injector.leavesLatitude(); });
    for (const auto &[optimises, outcome] : found) {
      expected_[optimises] = found[works(optimises) ? optimises : !optimises].outputs;
      const Outcome verdict =
          works(false) && mustAgree ? judged(outcome, found[false].outputs) : outcome;
      baselines_[optimises] = verdict.result;
      if (isBad(verdict.result))
        write({benchmarkName(workload_.name),
               {.optimises = optimises},
               verdict.result,
               verdict.detail});
    }
  }

  Outcome test(Runner &runner, const Variant &variant) {
    const Outputs &expected = expected_.at(variant.optimises);
    Outcome outcome = judged(runner(variant), expected);
    if (outcome.result == Result::Okay)
      return outcome;
    Outcome again = judged(runner(variant), expected);
    // A program that seeds its input from the clock may have repeated so far by luck.
    if (baselines_.at(variant.optimises) == Result::Okay)
      if (const Outcome empty = judged(runner({.optimises = variant.optimises}), expected);
          isBad(empty.result))
        throw Unrepeatable(empty.detail);
    if (again.result == Result::Okay) {
      const std::scoped_lock lock(mutex_);
      experiment_.caveats.push_back(
          std::format("block {} failed once, and not when it was run again: {}", variant.block,
                      outcome.detail));
    }
    return again;
  }

  [[nodiscard]] bool hasRepeated(const Variant &variant) const {
    return plan_.skipsRepeats && std::ranges::any_of(failures_, [&](const auto &entry) {
             const auto &[optimises, substitutes, result] = entry.first;
             return optimises == variant.optimises && substitutes == variant.substitutes &&
                    entry.second > mostRepeats;
           });
  }

  void write(Row row) {
    plan_.onRow(row);
    experiment_.rows.push_back(std::move(row));
  }

  /// Rows go out in order, so they are the same for any number of jobs.
  void commit(std::size_t index, Outcome outcome) {
    finished_[index] = std::move(outcome);
    for (; finished_.contains(written_); finished_.erase(written_++)) {
      const Variant &variant = plan_.variants[written_];
      const Outcome done = hasRepeated(variant) ? Outcome{Result::SkipRepeat} : finished_[written_];
      if (isBad(done.result))
        ++failures_[{variant.optimises, variant.substitutes, done.result}];
      write({benchmarkName(workload_.name), variant, done.result, done.detail});
    }
  }

  void work(Runner &runner) try {
    std::unique_lock lock(mutex_);
    while (next_ < plan_.variants.size() && !plan_.isInterrupted()) {
      const std::size_t index = next_++;
      Outcome outcome;
      if (!hasRepeated(plan_.variants[index])) {
        lock.unlock();
        outcome = test(runner, plan_.variants[index]);
        outcome.outputs.clear();
        lock.lock();
      }
      commit(index, std::move(outcome));
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    next_ = plan_.variants.size();
    throw;
  }

  Workload &workload_;
  const Plan &plan_;
  Experiment experiment_;
  /// By the setting of the optimiser.
  std::map<bool, Outputs> expected_;
  std::map<bool, Result> baselines_;

  std::mutex mutex_;
  std::size_t next_ = 0;
  std::size_t written_ = 0;
  std::map<std::size_t, Outcome> finished_;
  std::map<std::tuple<bool, bool, Result>, unsigned> failures_;
};

} // namespace

Experiment runExperiment(Workload &workload, const Plan &plan) {
  return Experimenter(workload, plan).run();
}

} // namespace lockstep::emi
