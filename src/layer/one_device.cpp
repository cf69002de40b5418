#include "layer/one_device.h"

#include "support/environment.h"
#include "trace/variant.h"

namespace lockstep::layer {
namespace {

cl_icd_dispatch next;

cl_int CL_API_CALL listDevices(cl_platform_id platform, cl_device_type /*type*/, cl_uint room,
                               cl_device_id *devices, cl_uint *count) {
  const auto place =
      static_cast<cl_uint>(std::strtoul(std::getenv(trace::deviceVariable), nullptr, 10));
  std::vector<cl_device_id> all(place + 1);
  const cl_int status =
      next.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, place + 1, all.data(), nullptr);
  if (status != CL_SUCCESS || all.back() == nullptr)
    return status != CL_SUCCESS ? status : CL_DEVICE_NOT_FOUND;
  if (devices != nullptr && room != 0)
    *devices = all.back();
  if (count != nullptr)
    *count = 1;
  return CL_SUCCESS;
}

cl_context CL_API_CALL makeContext(const cl_context_properties *properties, cl_device_type type,
                                   void(CL_CALLBACK *notify)(const char *, const void *,
                                                             std::size_t, void *),
                                   void *data, cl_int *status) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  next.clGetPlatformIDs(1, &platform, nullptr);
  listDevices(platform, type, 1, &device, nullptr);
  return next.clCreateContext(properties, 1, &device, notify, data, status);
}

} // namespace

void offerOneDevice(cl_icd_dispatch &table) {
  if (environmentVariable(trace::deviceVariable).empty())
    return;
  next = table;
  table.clGetDeviceIDs = listDevices;
  table.clCreateContextFromType = makeContext;
}

} // namespace lockstep::layer
