#include "device/opencl/api.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

namespace lockstep::device::opencl {
namespace {

cl_icd_dispatch functionsOf(const SharedLibrary &library) {
  cl_icd_dispatch table{};
  const auto find = [&]<class... Functions>(Entry<Functions>... entries) {
    ((table.*entries.slot = library.find<Functions>(entries.name)), ...);
  };
  find(LOCKSTEP_CL(clGetPlatformIDs), LOCKSTEP_CL(clGetPlatformInfo), LOCKSTEP_CL(clGetDeviceIDs),
       LOCKSTEP_CL(clGetDeviceInfo), LOCKSTEP_CL(clCreateContext), LOCKSTEP_CL(clReleaseContext),
       LOCKSTEP_CL(clCreateCommandQueue), LOCKSTEP_CL(clReleaseCommandQueue),
       LOCKSTEP_CL(clCreateProgramWithSource), LOCKSTEP_CL(clBuildProgram),
       LOCKSTEP_CL(clGetProgramBuildInfo), LOCKSTEP_CL(clGetProgramInfo),
       LOCKSTEP_CL(clReleaseProgram), LOCKSTEP_CL(clCreateKernel),
       LOCKSTEP_CL(clCreateKernelsInProgram), LOCKSTEP_CL(clGetKernelInfo),
       LOCKSTEP_CL(clGetKernelArgInfo), LOCKSTEP_CL(clGetKernelWorkGroupInfo),
       LOCKSTEP_CL(clSetKernelArg), LOCKSTEP_CL(clSetKernelArgSVMPointer),
       LOCKSTEP_CL(clReleaseKernel), LOCKSTEP_CL(clCreateBuffer), LOCKSTEP_CL(clCreateImage),
       LOCKSTEP_CL(clGetImageInfo), LOCKSTEP_CL(clReleaseMemObject), LOCKSTEP_CL(clCreateSampler),
       LOCKSTEP_CL(clReleaseSampler), LOCKSTEP_CL(clSVMAlloc), LOCKSTEP_CL(clSVMFree),
       LOCKSTEP_CL(clEnqueueSVMMemcpy), LOCKSTEP_CL(clEnqueueWriteBuffer),
       LOCKSTEP_CL(clEnqueueReadBuffer), LOCKSTEP_CL(clEnqueueWriteImage),
       LOCKSTEP_CL(clEnqueueReadImage), LOCKSTEP_CL(clEnqueueNDRangeKernel),
       LOCKSTEP_CL(clWaitForEvents), LOCKSTEP_CL(clGetEventInfo),
       LOCKSTEP_CL(clGetEventProfilingInfo), LOCKSTEP_CL(clReleaseEvent), LOCKSTEP_CL(clFinish));
  return table;
}

clIcdGetPlatformIDsKHR_fn platformListerOf(const SharedLibrary &library) {
  constexpr const char *name = "clIcdGetPlatformIDsKHR";
  using Lookup = void *(CL_API_CALL *)(const char *);
  if (const auto lookUp = library.find<Lookup>("clGetExtensionFunctionAddress"))
    return reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(lookUp(name));
  return nullptr;
}

/// The errors by which a driver says that a launch does not fit its kernel or the device.
constexpr std::array refusals = {
    CL_INVALID_KERNEL_NAME,      CL_INVALID_ARG_VALUE,          CL_INVALID_ARG_SIZE,
    CL_INVALID_WORK_GROUP_SIZE,  CL_INVALID_WORK_ITEM_SIZE,     CL_INVALID_GLOBAL_WORK_SIZE,
    CL_INVALID_GLOBAL_OFFSET,    CL_INVALID_BUFFER_SIZE,        CL_INVALID_IMAGE_SIZE,
    CL_INVALID_IMAGE_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR};

} // namespace

void check(const char *call, cl_int code) {
  if (code != CL_SUCCESS)
    throw Failure({.cause = Fault::Cause::Error,
                   .call = call,
                   .code = code,
                   .detail = errorName(code),
                   .blamesJob = std::ranges::contains(refusals, code)});
}

void throwGarbage(const char *call, std::string what) {
  throw Failure({.cause = Fault::Cause::Garbage, .call = call, .detail = std::move(what)});
}

void Releaser::operator()(cl_context context) const {
  api->release(LOCKSTEP_CL(clReleaseContext), context);
}
void Releaser::operator()(cl_command_queue queue) const {
  api->release(LOCKSTEP_CL(clReleaseCommandQueue), queue);
}
void Releaser::operator()(cl_program program) const {
  api->release(LOCKSTEP_CL(clReleaseProgram), program);
}
void Releaser::operator()(cl_kernel kernel) const {
  api->release(LOCKSTEP_CL(clReleaseKernel), kernel);
}
void Releaser::operator()(cl_mem memory) const {
  api->release(LOCKSTEP_CL(clReleaseMemObject), memory);
}
void Releaser::operator()(cl_sampler sampler) const {
  api->release(LOCKSTEP_CL(clReleaseSampler), sampler);
}
void Releaser::operator()(cl_event event) const {
  api->release(LOCKSTEP_CL(clReleaseEvent), event);
}

Api::Api(const Driver &driver, Trace trace) : library_(driver.library), trace_(std::move(trace)) {
  if (driver.kind == Driver::Kind::Loader)
    exported_ = functionsOf(library_);
  if (exported_ ? exported_->clGetPlatformIDs == nullptr : platformListerOf(library_) == nullptr)
    throw Failure({.cause = Fault::Cause::Missing,
                   .detail = std::format("{} is not an OpenCL {}", driver.library,
                                         exported_ ? "library" : "driver")});
}

std::vector<cl_platform_id> Api::platforms() const {
  constexpr cl_uint mostPlatforms = 64;
  const char *const name = exported_ ? "clGetPlatformIDs" : "clIcdGetPlatformIDsKHR";
  if (trace_)
    trace_(name);
  const auto lister = exported_ ? exported_->clGetPlatformIDs : platformListerOf(library_);
  cl_uint count = 0;
  const cl_int code = lister(0, nullptr, &count);
  if (code == CL_PLATFORM_NOT_FOUND_KHR)
    return {};
  check(name, code);
  if (count > mostPlatforms)
    throwGarbage(name, std::format("it counted {} platforms", count));
  std::vector<cl_platform_id> platforms(count);
  if (count != 0)
    check(name, lister(count, platforms.data(), nullptr));
  if (std::ranges::contains(platforms, nullptr))
    throwGarbage(name, "it listed a null platform");
  return platforms;
}

void Api::checkReleases() const {
  const std::scoped_lock lock(recording_);
  if (failedRelease_)
    std::rethrow_exception(std::exchange(failedRelease_, nullptr));
}

} // namespace lockstep::device::opencl
