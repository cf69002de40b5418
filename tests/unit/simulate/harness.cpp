#include "harness.h"

#include "frontend/compiler.h"

#include <array>
#include <format>
#include <fstream>
#include <utility>

#include <unistd.h>

namespace lockstep::simulate {

Trial::Trial(ir::Language language, const std::string &source, std::uint64_t block,
             std::uint64_t grid, ir::Purpose purpose) {
  const bool isCuda = language == ir::Language::Cuda;
  const std::filesystem::path file =
      testing::TempDir() + std::format("simulate_test_{}.{}", getpid(), isCuda ? "cu" : "cl");
  std::ofstream(file) << source;
  frontend::CompileOptions compileOptions;
  compileOptions.purpose = purpose;
  if (!isCuda)
    compileOptions.flags = {"-cl-std=CL2.0"};
  kernel = frontend::compile(file, compileOptions)->lower(0);
  std::filesystem::remove(file);
  simulator_ = std::make_unique<Simulator>(kernel);
  launch.block = {block, 1, 1};
  launch.grid = {grid, 1, 1};
}

const RunResult &Trial::run() { return result = simulator_->run(launch, options); }

std::string Trial::findings() {
  constexpr std::array names = {"race", "divergence", "out-of-bounds", "assertion", "overflow"};
  std::string all;
  std::string last;
  for (const Finding &finding : run().findings) {
    const std::string name = std::format("{}{}", names.at(std::to_underlying(finding.kind)),
                                         finding.invented ? "?" : "");
    if (std::exchange(last, name) != name)
      all += all.empty() ? name : " " + name;
  }
  // A run that stops early must not pass for a clean one.
  return all.empty() ? result.detail : all;
}

ir::ObjectId Trial::objectNamed(const std::string &name) const {
  return static_cast<ir::ObjectId>(std::ranges::find(kernel.objects, name, &ir::Object::name) -
                                   kernel.objects.begin());
}

Trial openCl(const std::string &body, std::uint64_t block, std::uint64_t grid) {
  const std::string head = R"(
    #define SYNC barrier(CLK_LOCAL_MEM_FENCE)
    kernel void k(global int *out, global int *in, global float *real, int n) {
      local int s[64];
      const int t = get_local_id(0), g = get_global_id(0);
  )";
  return {ir::Language::OpenCL, head + body + "\n}", block, grid};
}

Trial cuda(const std::string &body, std::uint64_t block, std::uint64_t grid) {
  const std::string head = R"(
    __global__ void k(int *out, int *in, float *real, int n) {
      __shared__ int s[64];
      const int t = threadIdx.x, g = blockIdx.x * blockDim.x + t;
  )";
  return {ir::Language::Cuda, head + body + "\n}", block, grid};
}

} // namespace lockstep::simulate
