#include "simulate/passes.h"

#include "simulate/checks/outputs.h"
#include "simulate/execute/scheduler.h"

#include <deque>
#include <future>

namespace lockstep::simulate {
namespace {

constexpr unsigned mostThreads = 1024;

/// What one more of the host's threads has of its own.
struct Helper {
  explicit Helper(Run &first, const launch::Launch &launch)
      : program(first.program), run(program, launch, first) {}

  Program program;
  Run run;
  std::future<void> done;
};

void runShare(Run &run) try {
  runGrid(run);
  run.team->leave(run.log.isUneventful());
} catch (...) {
  run.team->leave(false);
  throw;
}

/// Leaves what all the threads found in `first`, and says whether that is nothing.
bool runInTeam(Run &first, const launch::Launch &launch) {
  std::deque<Helper> helpers;
  for (unsigned count = 1; count < first.team->size(); ++count)
    helpers.emplace_back(first, launch);
  for (Helper &helper : helpers)
    helper.done = std::async(std::launch::async, runShare, std::ref(helper.run));
  runShare(first);
  for (Helper &helper : helpers) {
    helper.done.get();
    first.log.spend(helper.run.log.steps());
    for (const ir::ValueId source : helper.run.log.inventions())
      first.log.noteInvention(source);
    for (const auto &[one, other] : helper.run.log.take().tolerated)
      first.log.noteTolerated(one, other);
    first.suspects.merge(helper.run.suspects);
  }
  return !first.team->hasGivenUp();
}

/// Changes the plan to settle what the pass left open, and says whether there was any such thing.
bool amend(Plan &plan, Run &pass, bool isUneventful) {
  const Plan before = plan;
  plan.watched.merge(pass.suspects);
  if (plan == before && !isUneventful && pass.team->size() > 1)
    plan.threads = 1;
  if (plan != before)
    return true;
  if (pass.log.hasEnded())
    return false;
  plan.traced = findUninitialisedOutputs(pass);
  if (!plan.traced.empty())
    plan.threads = 1;
  // A pass on one thread does the same every time, so this comes to rest.
  return plan != before;
}

} // namespace

std::unique_ptr<Run> runAsDevice(Program &program, const launch::Launch &launch,
                                 const RunOptions &options) {
  const unsigned wanted = options.device->threads; // NOLINT(bugprone-unchecked-optional-access)
  Plan plan = {.threads = wanted == 0 ? hostThreads() : std::min(wanted, mostThreads)};
  for (;;) {
    auto pass = std::make_unique<Run>(program, launch, options, plan);
    if (const bool isUneventful = runInTeam(*pass, launch); amend(plan, *pass, isUneventful))
      continue;
    if (!pass->log.hasEnded())
      checkOutputs(*pass);
    return pass;
  }
}

} // namespace lockstep::simulate
