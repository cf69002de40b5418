#include "verify/rehearsal.h"

#include "verify/describe_defect.h"

#include <format>

namespace lockstep::verify {
namespace {

/// Of `completed`: counting up, small and colliding, and of both signs.
constexpr std::array<std::size_t, 3> variantsRehearsed = {0, 1, 4};
constexpr std::uint64_t largestGroupTracedWhole = 40;

/// In a large group: both ends, both sides of a warp's end, and a few between.
bool isTraced(std::uint64_t lane, std::uint64_t size) {
  return size <= largestGroupTracedWhole || lane < 5 || lane + 4 >= size ||
         (lane >= 30 && lane < 35) || lane % (size / 8 + 1) == 0;
}

std::vector<simulate::Trace> tracesFor(const prove::Candidate &candidate) {
  const auto [x, y, z] = candidate.launch.block;
  std::vector<simulate::Trace> traces;
  for (const launch::Dim3 &group :
       candidate.groups.empty() ? std::vector<launch::Dim3>(1) : candidate.groups)
    for (std::uint64_t lane = 0; lane < x * y * z && lane < Runs::largestGroup; ++lane)
      if (isTraced(lane, x * y * z))
        traces.push_back({{{lane % x, lane / x % y, lane / x / y}, group}});
  return traces;
}

} // namespace

void rehearse(const ir::Kernel &kernel, WitnessSearch &search, const prove::Candidate &candidate,
              const prove::VisitRun &visit) {
  for (const std::size_t variant : variantsRehearsed) {
    std::vector<simulate::Trace> traces = tracesFor(candidate);
    const WitnessSearch::Trial trial = search.trace(candidate, variant, traces);
    if (!trial.sightings.empty()) {
      const Defect defect = describeDefect(kernel, trial.sightings[0]);
      throw prove::FailedSelfCheck(std::format(
          "the kernel was proved, but a run in a grid of {} blocks of {} with the arguments {} "
          "shows this: {}",
          trial.input.grid, trial.input.block, trial.input.scalars, defect.message));
    }
    if (trial.isClean)
      visit(trial.input, traces);
  }
}

} // namespace lockstep::verify
