#pragma once

#include "device/opencl/api.h"

namespace lockstep::device::opencl {

struct Place {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
};

[[nodiscard]] DeviceInfo describeDevice(const Api &api, Place place);

/// A parameter has only what the driver tells of it.
[[nodiscard]] std::vector<Parameter> parametersOf(const Api &api, cl_kernel kernel,
                                                  const DeviceInfo &device);
[[nodiscard]] std::vector<KernelInfo> describeKernels(const Api &api, cl_program program,
                                                      cl_device_id id, const DeviceInfo &device);

} // namespace lockstep::device::opencl
