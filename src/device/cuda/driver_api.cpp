#include "device/cuda/driver_api.h"

namespace lockstep::device::cuda {

void DriverApi::checkReleases() const {
  const std::scoped_lock lock(mutex_);
  if (refusal_)
    throw Failure(*refusal_);
}

Fault DriverApi::faultOf(Stage stage, const char *call, CUresult result) const {
  const char *name = nullptr;
  const bool isNamed = errorName.function(result, &name) == CUDA_SUCCESS && name != nullptr;
  return {
      .stage = stage, .call = call, .code = result, .detail = isNamed ? name : "an unknown error"};
}

std::uint32_t DriverApi::attribute(Stage stage, CUdevice device, CUdevice_attribute which) const {
  int value = 0;
  call(stage, deviceAttribute, &value, which, device);
  return static_cast<std::uint32_t>(value);
}

} // namespace lockstep::device::cuda
