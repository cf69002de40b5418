#include "watch/inject.h"

#include <format>
#include <set>

#include <sys/stat.h>
#include <unistd.h>

namespace lockstep::watch {
namespace {

using Outcome = Trial::Outcome;

constexpr double leastSeconds = 5;
constexpr double slowness = 5;

bool canFail(Function function) {
  const trace::Signature &signature = signatureOf(function);
  return function == Function::SVMAlloc ||
         (!signature.releases && !signature.retains &&
          (signature.result == trace::Type::Status || signature.find(trace::Type::NewStatus)));
}

Outcome outcomeOf(const Ending &ending, Injection injection) {
  using enum Ending::Cause;
  // A shell reports a signal so.
  constexpr int signalBase = 128;
  if (injection == Injection::NotReached || ending.cause == Interrupted)
    return Outcome::NotReached;
  if (ending.cause == TimedOut || ending.cause == Deadlocked)
    return Outcome::Hung;
  if (ending.cause == Signal || ending.code == signalBase + SIGSEGV ||
      ending.code == signalBase + SIGABRT)
    return Outcome::Crashed;
  if (ending.code != 0)
    return Outcome::Failed;
  return injection == Injection::Retried ? Outcome::Retried : Outcome::ClaimedSuccess;
}

void report(const Trial &trial, Findings &findings) {
  if (trial.outcome < Outcome::ClaimedSuccess)
    return;
  const trace::Signature &signature = signatureOf(trial.call.function);
  const bool isHarmless = trial.outcome == Outcome::ClaimedSuccess &&
                          (signature.queries || trial.call.function == Function::Flush);
  findings.add(isHarmless ? Rule::UncheckedQuery : Rule::UnhandledError,
               {{trial.call, "was made to fail"}}, [&] {
                 const std::string what =
                     trial.outcome == Outcome::ClaimedSuccess ? "claims success"
                     : trial.outcome == Outcome::Hung         ? "hangs"
                                                      : "crashes: it " + trial.ending.describe();
                 return std::format("when {} fails, the program {}", signature.name, what);
               });
}

/// A file can be read again from its start, but not a terminal or a pipe.
int inputForTrial() {
  struct stat input{};
  return fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode) &&
                 lseek(STDIN_FILENO, 0, SEEK_SET) == 0
             ? STDIN_FILENO
             : -1;
}

} // namespace

std::vector<std::uint32_t> sitesToFail(const Sites &sites) {
  std::vector<std::uint32_t> chosen;
  for (std::uint32_t index = 1; index < sites.size(); ++index)
    if (sites[index].hasSucceeded && canFail(sites[index].function))
      chosen.push_back(index);
  return chosen;
}

std::vector<Trial> injectErrors(const Watch &original, const Ending &originalEnding,
                                Evidence &evidence,
                                const std::function<void(std::size_t, std::size_t)> &showProgress) {
  std::vector<Trial> trials;
  std::set<std::pair<Function, std::string>> places;
  for (const std::uint32_t index : sitesToFail(evidence.sites))
    if (places.emplace(evidence.sites[index].function, evidence.sites.placeOf(index)).second)
      trials.push_back({{index, evidence.sites[index].function}});

  Watch watch = {.invocation = original.invocation,
                 .timeoutSeconds = original.timeoutSeconds.value_or(
                     leastSeconds + (slowness * originalEnding.seconds))};
  for (Trial &trial : trials) {
    showProgress(&trial - trials.data(), trials.size());
    watch.invocation.streams = {inputForTrial(), -1, -1};
    watch.failure = evidence.sites[trial.call.site].identity;
    Evidence seen;
    trial.ending = observe(watch, seen);
    trial.outcome = outcomeOf(trial.ending, seen.injection);
    report(trial, evidence.findings);
    if (trial.ending.cause == Ending::Cause::Interrupted)
      break;
  }
  return trials;
}

} // namespace lockstep::watch
