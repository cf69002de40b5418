#include "cli/watch_services.h"

#include "cli/engine_client.h"
#include "cli/verify_tests.h"

#include <ranges>

namespace lockstep::cli {
namespace {

std::vector<verify::KernelResult> prove(const std::vector<watch::ProofTask> &tasks,
                                        protocol::Request request) {
  std::vector<verify::KernelResult> results(tasks.size(), {.error = "the prover gave no answer"});
  for (const auto &[index, task] : std::views::enumerate(tasks)) {
    std::vector<std::string> errors;
    try {
      for (protocol::SourceFile &file :
           launchesOfTests({.path = task.file}, request, errors).value_or({})) {
        file.invocation.entries = {static_cast<std::size_t>(index)};
        auto &given = *file.invocation.testArguments; // NOLINT(bugprone-unchecked-optional-access)
        for (const std::size_t place : std::views::reverse(task.open))
          given.erase(given.begin() + static_cast<long>(place));
        request.files.push_back(std::move(file));
      }
    } catch (const InputError &error) {
      errors.emplace_back(error.what());
    }
    // What is wrong with the launch follows the name of its file, which the user never sees.
    if (!errors.empty())
      results[index].error = errors.front().substr(errors.front().find(": ") + 2);
  }
  Output collected(Format::Json);
  if (!request.files.empty())
    std::ignore = runEngine(request, collected, [&](verify::KernelResult &result) {
      results.at(result.entries.at(0)) = result;
    });
  collected.hideProgress();
  if (!collected.run().errors.empty())
    for (verify::KernelResult &result : results)
      if (result.name.empty() && result.file.empty())
        result.error = collected.run().errors.front();
  return results;
}

} // namespace

watch::Services watchServices(std::size_t jobs, Output &output) {
  return {.prove =
              [jobs](const std::vector<watch::ProofTask> &tasks, double seconds) {
                return prove(tasks, {.timeoutSeconds = seconds, .jobs = jobs});
              },
          .findSourceLines = findSourceLines,
          .showTrials =
              [&output](std::size_t done, std::size_t total) {
                output.showProgress(done, total, "call sites");
              }};
}

} // namespace lockstep::cli
