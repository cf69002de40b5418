#pragma once

#include "device/opencl/describe.h"
#include "device/pool.h"

namespace lockstep::device::opencl {

/// What all the programs and launches on one open device share.
struct Context {
  static constexpr std::size_t mostIdle = 64;
  /// A larger buffer is not kept, since filling it takes far longer than making it.
  static constexpr std::uint64_t largestKeptBuffer = 4U << 20U;

  std::shared_ptr<const Api> api;
  cl_device_id device = nullptr;
  DeviceInfo info;
  Handle<cl_context> handle;
  /// By whether they record times.
  Pool<bool, Handle<cl_command_queue>> queues{mostIdle};
  /// By size.
  Pool<std::uint64_t, Handle<cl_mem>> buffers{mostIdle};
};

} // namespace lockstep::device::opencl
