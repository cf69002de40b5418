#pragma once

#include "device/cuda/ptx.h"

namespace lockstep::device::cuda {

struct Shape {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
};

/// Throws InputError for sizes that CUDA does not have.
[[nodiscard]] Shape shapeOf(const launch::Job &job);
/// Throws InputError unless the arguments are as many and as large as the kernel's parameters.
void checkArguments(const launch::Job &job, const Kernel &kernel);

} // namespace lockstep::device::cuda
