#include "doctor/self_test.h"

#include "device/opencl/headers.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <format>
#include <random>

namespace lockstep::doctor {
namespace {

using device::Failure;
using device::Fault;
using device::Stage;

constexpr std::uint32_t imageSide = 16;
constexpr std::uint32_t threads = imageSide * imageSide;
/// The length of the kernels' local arrays.
constexpr std::uint64_t largestGroup = 64;
using Data = std::array<std::uint32_t, threads>;

launch::Argument memoryFor(const KnownAnswer &test) {
  using enum KnownAnswer::Memory;
  return {.kind = test.memory == Images ? launch::Argument::Kind::Image
                                        : launch::Argument::Kind::Buffer,
          .bytes = sizeof(Data),
          .isSharedVirtual = test.memory == SharedVirtual,
          .image = {CL_MEM_OBJECT_IMAGE2D, CL_RGBA, CL_UNSIGNED_INT8, {imageSide, imageSide, 1}}};
}

[[noreturn]] void throwWrong(Stage stage, std::string what, std::string_view output = {}) {
  constexpr std::size_t mostShown = 1024;
  throw Failure({.cause = Fault::Cause::Garbage,
                 .stage = stage,
                 .detail = std::move(what),
                 .output = std::string(trim(output.substr(0, mostShown)))});
}

} // namespace

SelfTester::SelfTester(std::shared_ptr<device::Session> session, const device::DeviceInfo &device)
    : session_(std::move(session)),
      groupSize_(std::bit_floor(std::clamp<std::uint64_t>(device.largestGroup, 1, largestGroup))) {}

device::Program &SelfTester::programOf(const launch::Source &source) {
  std::shared_ptr<device::Program> &program = programs_[source.text];
  if (program != nullptr)
    return *program;
  const device::Build build = session_->build(source, {});
  if (build.program == nullptr)
    throwWrong(Stage::Build, "its compiler rejects a correct kernel", build.log);
  program = build.program;
  return *program;
}

void SelfTester::run(const KnownAnswer &test) {
  Data input{};
  Data output{};
  std::ranges::generate(input, std::mt19937());
  launch::Job job = {.kernel = test.kernel,
                     .global = {threads, 1, 1},
                     .local = launch::Dim3{groupSize_, 1, 1},
                     .arguments = {memoryFor(test), memoryFor(test)}};
  job.arguments[0].input = std::as_bytes(std::span(input));
  job.arguments[1].output = std::as_writable_bytes(std::span(output));
  try {
    programOf(test.source).run(job);
  } catch (const InputError &refusal) {
    throwWrong(Stage::Launch,
               std::format("it will not have a correct launch ({})", refusal.what()));
  }
  for (std::uint32_t index = 0; index < threads; ++index)
    if (const std::uint32_t right = test.answer(input, index, groupSize_); output[index] != right)
      throwWrong(Stage::Compare,
                 std::format("element {} is {:#010x}, not {:#010x}", index, output[index], right));
}

} // namespace lockstep::doctor
