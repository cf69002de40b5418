// An engine for bench/mutants.py. It proves nothing, and reports each barrier of a kernel as a
// doubt whose cause says whether a simulated run shows that barrier to be needed.

#include "engine/scheduler.h"
#include "frontend/compiler.h"
#include "protocol/messages.h"
#include "prove/attempts.h"
#include "prove/terms/logic.h"
#include "simulate/simulator.h"
#include "support/channel.h"
#include "verify/check_kernel.h"
#include "verify/inputs.h"
#include "verify/sites.h"

#include <cstdio>
#include <map>
#include <ranges>

namespace {

using namespace lockstep;

constexpr std::size_t variantsTried = 2;
constexpr std::uint64_t stepsForRun = 60'000'000;

bool isBarrier(const ir::Instruction &x) {
  return x.op == ir::Op::Barrier || x.op == ir::Op::SubGroupBarrier ||
         x.op == ir::Op::GridBarrier ||
         (x.op == ir::Op::Warp && static_cast<ir::WarpOp>(x.immediate) == ir::WarpOp::Sync);
}

/// The instructions of each barrier in the user's text.
std::vector<std::vector<ir::ValueId>> barriersOf(const ir::Kernel &kernel) {
  std::map<std::tuple<std::string, std::uint32_t, std::uint32_t>, std::vector<ir::ValueId>> byPlace;
  for (ir::ValueId id = 0; id < kernel.instructions.size(); ++id)
    if (isBarrier(kernel[id])) {
      const verify::Frame place = verify::stackOf(kernel, id).at(0);
      byPlace[{place.file, place.line, place.column}].push_back(id);
    }
  return {std::from_range, byPlace | std::views::values};
}

/// Whether the kernel runs cleanly on some input, and races on it without the barrier. The solver
/// is asked only for launches that meet the preconditions and come to the barrier, never about a
/// race.
bool isNeeded(prove::Attempts &attempts, const std::vector<ir::ValueId> &barrier) {
  const ir::Kernel &kernel = attempts.kernel;
  ir::Kernel mutant = kernel;
  for (const ir::ValueId site : barrier)
    mutant.instructions[site] = {.op = ir::Op::Opaque};
  const verify::Steering steering(kernel);
  const auto shows = [&](const prove::Candidate &candidate, const prove::Workout &) {
    const simulate::RunOptions options = {
        .checks = attempts.request.checks, .groups = candidate.groups, .maxSteps = stepsForRun};
    const auto findingsOf = [&](const ir::Kernel &run, const launch::Launch &input) {
      simulate::RunResult result = simulate::Simulator(run).run(input, options);
      std::erase_if(result.findings, [&](const simulate::Finding &finding) {
        return finding.invented || result.end == simulate::RunResult::End::AssumptionFailed;
      });
      return result.findings;
    };
    for (std::size_t variant = 0; variant < variantsTried; ++variant) {
      const launch::Launch input = verify::completed(kernel, steering, candidate.launch, variant);
      if (std::ranges::contains(findingsOf(mutant, input), DefectKind::Race,
                                &simulate::Finding::kind) &&
          findingsOf(kernel, input).empty())
        return true;
    }
    return false;
  };
  // A small group may have no use for a barrier.
  return std::ranges::any_of(std::array{1, 64, 256}, [&](int threads) {
    return attempts.admitsRun(attempts.space.groupSize() >= threads, std::span(barrier).first(1),
                              false, shows);
  });
}

verify::KernelResult probe(const ir::Kernel &kernel, const verify::KernelOptions &options) {
  const prove::Request request{options.launch, options.checks, options.anyBlockSize,
                               options.deadline};
  prove::Attempts attempts(kernel, request);
  verify::KernelResult result{.verdict = verify::Verdict::Unknown,
                              .reason = verify::Reason::Unproved};
  for (const std::vector<ir::ValueId> &barrier : barriersOf(kernel)) {
    verify::Doubt doubt{.cause = "not shown", .sites = {{verify::stackOf(kernel, barrier[0])}}};
    try {
      if (options.checks.has(DefectKind::Race) && isNeeded(attempts, barrier))
        doubt.cause = "needed";
    } catch (const prove::OutOfTime &) {
      doubt.cause = "out of time";
    }
    result.doubts.push_back(std::move(doubt));
  }
  return result;
}

} // namespace

int main(int argc, char **argv) try {
  const Channel client(std::stoi(argc == 2 ? argv[1] : ""));
  engine::run(std::get<protocol::Request>(protocol::decode(client.receive().value())),
              {.compile = frontend::compile, .check = probe},
              [&](const protocol::Message &message) { client.send(protocol::encode(message)); });
} catch (const std::exception &error) {
  std::fprintf(stderr, "barrier probe: error: %s\n", error.what());
  return 2;
}
