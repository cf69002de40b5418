#include "device/cuda/launch_shape.h"

#include "support/error.h"
#include "support/text.h"

#include <format>
#include <numeric>

namespace lockstep::device::cuda {
namespace {

/// The same for every compute capability since 3.0.
constexpr launch::Dim3 largestBlock = {1024, 1024, 64};
constexpr launch::Dim3 largestGrid = {2147483647, 65535, 65535};
constexpr std::uint64_t usualBlock = 256;
constexpr std::size_t pointerBytes = 8;

} // namespace

Shape shapeOf(const launch::Job &job) {
  if (job.offset != launch::Dim3{})
    throw InputError("CUDA has no global offset");
  const launch::Dim3 block =
      job.local.value_or(launch::Dim3{std::gcd(job.global[0], usualBlock), 1, 1});
  Shape shape;
  for (std::size_t axis = 0; axis < block.size(); ++axis) {
    const char name = "xyz"[axis];
    const std::uint64_t blocks = job.global[axis] / block[axis];
    if (job.global[axis] % block[axis] != 0)
      throw InputError(std::format("in {}, {} threads are no whole number of blocks of {}", name,
                                   job.global[axis], block[axis]));
    if (block[axis] > largestBlock[axis])
      throw InputError(std::format("in {}, a block has at most {} threads, not {}", name,
                                   largestBlock[axis], block[axis]));
    if (blocks > largestGrid[axis])
      throw InputError(std::format("in {}, a grid has at most {} blocks, not {}", name,
                                   largestGrid[axis], blocks));
    shape.block[axis] = static_cast<unsigned>(block[axis]);
    shape.grid[axis] = static_cast<unsigned>(blocks);
  }
  return shape;
}

void checkArguments(const launch::Job &job, const Kernel &kernel) {
  using enum launch::Argument::Kind;
  if (job.arguments.size() != kernel.parameterBytes.size())
    throw InputError(std::format("{} takes {}, not {}", job.kernel,
                                 countOf(kernel.parameterBytes.size(), "argument"),
                                 job.arguments.size()));
  for (std::size_t index = 0; index < job.arguments.size(); ++index) {
    const launch::Argument &argument = job.arguments[index];
    if (argument.kind != Value && argument.kind != Buffer && argument.kind != Null)
      throw InputError(
          std::format("argument {}: a CUDA kernel takes only values and buffers", index));
    const std::size_t bytes = argument.kind == Value ? argument.input.size() : pointerBytes;
    if (bytes != kernel.parameterBytes[index])
      throw InputError(std::format("argument {}: {} takes {} there, not {}", index, job.kernel,
                                   countOf(kernel.parameterBytes[index], "byte"),
                                   argument.kind == Value ? std::to_string(bytes) : "a pointer"));
  }
}

} // namespace lockstep::device::cuda
