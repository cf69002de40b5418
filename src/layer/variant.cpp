#include "layer/variant.h"

#include "layer/driver.h"
#include "support/environment.h"
#include "support/files.h"

#include <array>
#include <format>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

namespace lockstep::layer {
namespace {

/// It is never destroyed, since programs call OpenCL in their last destructors.
struct State {
  std::mutex mutex;
  std::map<cl_context, cl_mem> deadArrays;
  /// Each kernel's name, with that of its dead array.
  std::set<std::string> launched;
};

State &state() {
  static auto *const only = new State;
  return *only;
}

cl_program CL_API_CALL createProgram(cl_context context, cl_uint count, const char **parts,
                                     const std::size_t *lengths, cl_int *status) {
  std::string source;
  for (cl_uint index = 0; parts != nullptr && index < count && parts[index] != nullptr; ++index)
    source += lengths != nullptr && lengths[index] != 0
                  ? std::string_view(parts[index], lengths[index])
                  : std::string_view(parts[index]);
  const std::optional<std::string> other =
      readFile(std::filesystem::path(environmentVariable(trace::variantVariable)) /
               trace::replacementName(source));
  if (!other)
    return driver.clCreateProgramWithSource(context, count, parts, lengths, status);
  const char *text = other->c_str();
  return driver.clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

cl_int CL_API_CALL buildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *own, void(CL_CALLBACK *notify)(cl_program, void *),
                                void *data) {
  const std::string_view given = own == nullptr ? "" : own;
  const std::string options =
      std::format("{} -D {} -cl-kernel-arg-info {}", given, trace::macroOfBuild(given),
                  environmentVariable(trace::optionsVariable));
  return driver.clBuildProgram(program, count, devices, options.c_str(), notify, data);
}

/// A program must not keep a variant's binary for its later runs.
cl_int CL_API_CALL describeProgram(cl_program program, cl_program_info name, std::size_t room,
                                   void *value, std::size_t *size) {
  if (name == CL_PROGRAM_BINARIES && value != nullptr)
    return CL_SUCCESS;
  const cl_int status = driver.clGetProgramInfo(program, name, room, value, size);
  if (name == CL_PROGRAM_BINARY_SIZES && status == CL_SUCCESS && value != nullptr)
    std::fill_n(static_cast<char *>(value), room, 0);
  return status;
}

cl_uint argumentsOf(cl_kernel kernel) {
  return ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
}

/// Empty if it has none.
std::string deadArrayOf(cl_kernel kernel) {
  std::array<char, 64> name{};
  if (const cl_uint count = argumentsOf(kernel); count != 0)
    driver.clGetKernelArgInfo(kernel, count - 1, CL_KERNEL_ARG_NAME, name.size() - 1, name.data(),
                              nullptr);
  return std::string_view(name.data()).starts_with(trace::deadArrayStem) ? name.data() : "";
}

void giveDeadArray(cl_kernel kernel) {
  if (kernel == nullptr || deadArrayOf(kernel).empty())
    return;
  auto *const context = ask<cl_context>(driver.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT);
  const std::scoped_lock lock(state().mutex);
  cl_mem &array = state().deadArrays[context];
  if (array == nullptr) {
    std::array<cl_int, trace::deadArrayLength> indices{};
    std::ranges::iota(indices, 0);
    array = driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof indices, indices.data(),
                                  nullptr);
  }
  driver.clSetKernelArg(kernel, argumentsOf(kernel) - 1, sizeof(cl_mem),
                        static_cast<void *>(&array));
}

cl_kernel CL_API_CALL createKernel(cl_program program, const char *name, cl_int *status) {
  cl_kernel kernel = driver.clCreateKernel(program, name, status);
  giveDeadArray(kernel);
  return kernel;
}

cl_int CL_API_CALL createKernels(cl_program program, cl_uint room, cl_kernel *kernels,
                                 cl_uint *count) {
  cl_uint made = 0;
  const cl_int status = driver.clCreateKernelsInProgram(program, room, kernels, &made);
  if (count != nullptr)
    *count = made;
  if (status == CL_SUCCESS && kernels != nullptr)
    std::for_each_n(kernels, std::min(made, room), giveDeadArray);
  return status;
}

cl_int CL_API_CALL describeKernel(cl_kernel kernel, cl_kernel_info name, std::size_t room,
                                  void *value, std::size_t *size) {
  const cl_int status = driver.clGetKernelInfo(kernel, name, room, value, size);
  if (name == CL_KERNEL_NUM_ARGS && status == CL_SUCCESS && value != nullptr &&
      !deadArrayOf(kernel).empty())
    --*static_cast<cl_uint *>(value);
  return status;
}

void noteLaunch(cl_command_queue queue, cl_kernel kernel) {
  auto *const device = ask<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  const trace::Sighting launch = {
      .kind = trace::Sighting::Kind::Launch,
      .kernel = askText(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
      .deadArray = deadArrayOf(kernel),
      .data = askText(driver.clGetDeviceInfo, device, CL_DEVICE_NAME)};
  const std::scoped_lock lock(state().mutex);
  if (state().launched.insert(trace::encode(launch)).second)
    note(launch);
}

template <auto Slot, class... Rest>
cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel kernel, Rest... rest) {
  const cl_int status = (driver.*Slot)(queue, kernel, rest...);
  if (status == CL_SUCCESS)
    noteLaunch(queue, kernel);
  return status;
}

} // namespace

void installVariant(cl_icd_dispatch &table) {
  table.clCreateProgramWithSource = createProgram;
  table.clBuildProgram = buildProgram;
  table.clGetProgramInfo = describeProgram;
  table.clCreateKernel = createKernel;
  table.clCreateKernelsInProgram = createKernels;
  table.clGetKernelInfo = describeKernel;
  table.clEnqueueNDRangeKernel = enqueue<&cl_icd_dispatch::clEnqueueNDRangeKernel>;
  table.clEnqueueTask = enqueue<&cl_icd_dispatch::clEnqueueTask>;
  installReadBacks(table);
}

} // namespace lockstep::layer
