// Times the simulator, with every check on, over the kernels beside this file.

#include "frontend/compiler.h"
#include "simulate/simulator.h"

#include <algorithm>
#include <ctime>
#include <limits>
#include <print>

namespace {

using namespace lockstep;

struct Workload {
  std::string title;
  std::string kernel;
  launch::Dim3 block;
  launch::Dim3 grid;
  /// Empty for all.
  std::vector<launch::Dim3> groups;
  int repetitions = 3;
};

/// Whether the runs were clean. Each includes translating the kernel.
bool measure(frontend::Program &program, const Workload &workload) {
  const auto &entries = program.kernels();
  const ir::Kernel kernel = program.lower(static_cast<std::size_t>(
      std::ranges::find(entries, workload.kernel, &frontend::Program::Entry::name) -
      entries.begin()));
  const launch::Buffer input = {.fill = {launch::Fill::Pattern::Scattered, 0, 255, 1}};
  const launch::Launch launch = {.block = workload.block,
                                 .grid = workload.grid,
                                 .scalars = {{"n", 256}},
                                 .buffers = {{"a", input}, {"b", input}}};
  simulate::RunOptions options;
  options.groups = workload.groups;
  options.maxSteps = std::numeric_limits<std::uint64_t>::max();
  simulate::RunResult result;
  const std::clock_t start = std::clock();
  for (int i = 0; i < workload.repetitions; ++i)
    result = simulate::Simulator(kernel).run(launch, options);
  const double seconds =
      static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / workload.repetitions;
  std::println("{:40} {:10.3f} ms of CPU {:11} steps", workload.title, 1e3 * seconds, result.steps);
  return result.end == simulate::RunResult::End::Finished && result.findings.empty();
}

} // namespace

int main() try {
  const std::vector<Workload> workloads = {
      {"tiled matrix multiply, 256 x 256", "multiply", {16, 16, 1}, {16, 16, 1}},
      {"tree reduction of 2^20 floats", "reduce", {256, 1, 1}, {4096, 1, 1}},
      {"atomic histogram of 2^20 values", "histogram", {256, 1, 1}, {4096, 1, 1}},
      {"Collatz sequences of 2^16 numbers", "collatz", {256, 1, 1}, {256, 1, 1}},
      {"two groups of a reduction of 2^30",
       "reduce",
       {256, 1, 1},
       {1U << 22, 1, 1},
       {{0, 0, 0}, {4'000'000, 0, 0}},
       200}};
  const auto program = frontend::compile(KERNELS, {});
  for (const Workload &workload : workloads)
    if (!measure(*program, workload))
      throw std::runtime_error("a correct kernel did not run cleanly");
} catch (const std::exception &error) {
  std::fputs(error.what(), stderr);
  return 1;
}
