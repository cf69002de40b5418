#include "device_harness.h"

#include "engine/simulated_device.h"
#include "protocol/messages.h"
#include "report/names.h"
#include "support/text.h"

#include <numeric>

namespace lockstep::simulate {
namespace {

DeviceTrial withBuffers(const launch::Source &source, std::uint64_t block, std::uint64_t groups) {
  DeviceTrial trial(source, block, groups);
  std::vector<int> elements(block * groups);
  trial.buffer(elements);
  std::ranges::iota(elements, 0);
  trial.buffer(elements);
  return trial;
}

} // namespace

device::Build buildOnSimulator(const launch::Source &source) {
  return engine::simulatedDevices()
      ->open(std::to_underlying(source.api))
      ->build(source, {.kernels = true});
}

DeviceTrial::DeviceTrial(const launch::Source &source, std::uint64_t block, std::uint64_t groups) {
  const device::Build build = buildOnSimulator(source);
  if (!build.program)
    throw std::invalid_argument(build.log);
  program_ = build.program;
  job.local = {block, 1, 1};
  job.global = {block * groups, 1, 1};
}

launch::Argument &DeviceTrial::buffer(const std::vector<int> &elements) {
  return job.arguments.emplace_back(launch::Argument{
      .kind = launch::Argument::Kind::Buffer,
      .bytes = elements.size() * sizeof(int),
      .input = std::as_bytes(std::span(inputs_.emplace_back(elements))),
      .output = std::as_writable_bytes(std::span(outputs_.emplace_back(elements.size())))});
}

launch::Argument &DeviceTrial::value(int number) {
  return job.arguments.emplace_back(
      launch::Argument{.input = std::as_bytes(std::span(inputs_.emplace_back(1, number)))});
}

void DeviceTrial::clearArguments() {
  job.arguments.clear();
  inputs_.clear();
  outputs_.clear();
}

std::string DeviceTrial::findings() {
  report = program_->run(job).findings;
  result = report.empty() ? verify::KernelResult()
                          : std::get<verify::KernelResult>(protocol::decode(report));
  std::vector<std::string> names;
  names.reserve(result.defects.size() + result.doubts.size());
  for (const verify::Defect &defect : result.defects)
    names.emplace_back(report::nameOf(defect.kind));
  for (const verify::Doubt &doubt : result.doubts)
    names.push_back(doubt.cause);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return join(names, " ");
}

DeviceTrial openClDevice(const std::string &body, std::uint64_t block, std::uint64_t groups) {
  const std::string head = R"(kernel void k(global int *out, global int *in) { local int s[64];
      const int t = get_local_id(0), g = get_global_id(0);
  )";
  return withBuffers({.name = "k.cl", .text = head + body + "\n}", .options = {"-cl-std=CL2.0"}},
                     block, groups);
}

DeviceTrial cudaDevice(const std::string &body, std::uint64_t block, std::uint64_t groups) {
  const std::string head = R"(__global__ void k(int *out, int *in) { __shared__ int s[64];
      const int t = threadIdx.x, g = blockIdx.x * blockDim.x + t;
  )";
  return withBuffers({.api = launch::Api::Cuda, .name = "k.cu", .text = head + body + "\n}"}, block,
                     groups);
}

} // namespace lockstep::simulate
