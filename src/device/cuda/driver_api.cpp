#include "device/cuda/driver_api.h"

#include <algorithm>
#include <array>

namespace lockstep::device::cuda {

void DriverApi::checkReleases() const {
  const std::scoped_lock lock(mutex_);
  if (refusal_)
    throw Failure(*refusal_);
}

Fault DriverApi::faultOf(Stage stage, const char *call, CUresult result) const {
  constexpr std::array traps = {CUDA_ERROR_ILLEGAL_ADDRESS,      CUDA_ERROR_ASSERT,
                                CUDA_ERROR_HARDWARE_STACK_ERROR, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                                CUDA_ERROR_MISALIGNED_ADDRESS,   CUDA_ERROR_INVALID_ADDRESS_SPACE,
                                CUDA_ERROR_INVALID_PC,           CUDA_ERROR_LAUNCH_FAILED};
  const char *name = nullptr;
  const bool isNamed = errorName.function(result, &name) == CUDA_SUCCESS && name != nullptr;
  return {.stage = stage,
          .call = call,
          .code = result,
          .detail = isNamed ? name : "an unknown error",
          .blamesKernel = std::ranges::contains(traps, result)};
}

std::uint32_t DriverApi::attribute(Stage stage, CUdevice device, CUdevice_attribute which) const {
  int value = 0;
  call(stage, deviceAttribute, &value, which, device);
  return static_cast<std::uint32_t>(value);
}

} // namespace lockstep::device::cuda
