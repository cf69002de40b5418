#include "device/opencl/describe.h"

#include <algorithm>
#include <array>
#include <format>

namespace lockstep::device::opencl {
namespace {

using Kind = launch::Argument::Kind;
constexpr cl_uint implausiblyMany = 1U << 16U;

Parameter parameterOf(const Api &api, cl_kernel kernel, cl_uint index) {
  constexpr auto entry = LOCKSTEP_CL(clGetKernelArgInfo);
  cl_kernel_arg_address_qualifier space = 0;
  const cl_int code = api.attempt(entry, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                  sizeof space, &space, nullptr);
  if (code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
    return {};
  check(entry.name, code);
  Parameter parameter = {.name = api.text(entry, kernel, index, CL_KERNEL_ARG_NAME),
                         .type = api.text(entry, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
  const auto access = api.value<cl_kernel_arg_access_qualifier>(entry, kernel, index,
                                                                CL_KERNEL_ARG_ACCESS_QUALIFIER);
  if (!parameter.type.ends_with('*') && access != CL_KERNEL_ARG_ACCESS_NONE)
    parameter.kind = Kind::Image;
  else if (parameter.type == "sampler_t")
    parameter.kind = Kind::Sampler;
  else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
    parameter.kind = Kind::Local;
  else
    parameter.kind = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Kind::Value : Kind::Buffer;
  return parameter;
}

KernelInfo describeKernel(const Api &api, cl_kernel kernel, cl_device_id id,
                          const DeviceInfo &device) {
  constexpr auto entry = LOCKSTEP_CL(clGetKernelWorkGroupInfo);
  KernelInfo info = {
      .name = api.text(LOCKSTEP_CL(clGetKernelInfo), kernel, CL_KERNEL_FUNCTION_NAME),
      .parameters = parametersOf(api, kernel, device),
      .largestGroup = api.value<std::size_t>(entry, kernel, id, CL_KERNEL_WORK_GROUP_SIZE),
      .localBytes = api.value<cl_ulong>(entry, kernel, id, CL_KERNEL_LOCAL_MEM_SIZE)};
  const auto required =
      api.value<std::array<std::size_t, 3>>(entry, kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (required[0] != 0)
    info.requiredGroup = {required[0], required[1], required[2]};
  if (device.version > Version{1, 0}) {
    info.groupMultiple =
        api.value<std::size_t>(entry, kernel, id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    info.privateBytes = api.value<cl_ulong>(entry, kernel, id, CL_KERNEL_PRIVATE_MEM_SIZE);
  }
  return info;
}

} // namespace

std::vector<Parameter> parametersOf(const Api &api, cl_kernel kernel, const DeviceInfo &device) {
  const auto count = api.value<cl_uint>(LOCKSTEP_CL(clGetKernelInfo), kernel, CL_KERNEL_NUM_ARGS);
  if (count > implausiblyMany)
    throwGarbage("clGetKernelInfo", std::format("it counted {} arguments", count));
  std::vector<Parameter> parameters(count);
  for (cl_uint index = 0; index < count && device.version >= Version{1, 2}; ++index)
    parameters[index] = parameterOf(api, kernel, index);
  return parameters;
}

std::vector<KernelInfo> describeKernels(const Api &api, cl_program program, cl_device_id id,
                                        const DeviceInfo &device) {
  constexpr auto entry = LOCKSTEP_CL(clCreateKernelsInProgram);
  cl_uint count = 0;
  // Rusticl gives this error for a program that has no kernels.
  if (const cl_int code = api.attempt(entry, program, 0, nullptr, &count);
      code != CL_INVALID_PROGRAM_EXECUTABLE)
    check(entry.name, code);
  if (count > implausiblyMany)
    throwGarbage(entry.name, std::format("it counted {} kernels", count));
  std::vector<cl_kernel> created(count);
  std::vector<Handle<cl_kernel>> kernels;
  kernels.reserve(count);
  if (count != 0)
    api.call(entry, program, count, created.data(), nullptr);
  for (cl_kernel kernel : created)
    kernels.push_back(api.own(kernel));
  if (std::ranges::contains(created, nullptr))
    throwGarbage(entry.name, "it listed a null kernel");

  std::vector<KernelInfo> described;
  described.reserve(count);
  for (const Handle<cl_kernel> &kernel : kernels)
    described.push_back(describeKernel(api, kernel.get(), id, device));
  return described;
}

} // namespace lockstep::device::opencl
