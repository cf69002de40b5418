#include "watch/judge/likely_causes.h"

namespace lockstep::watch {
namespace {

using trace::Function;

std::string_view causeOfBadValue(Function function) {
  const trace::Signature &signature = signatureOf(function);
  if (signature.queries)
    return "this version does not know the query, or the answer does not fit its place";
  if (signature.result == trace::Type::Memory)
    return "the flags contradict each other, or a region lies outside its buffer";
  if (signature.enqueues)
    return "a region lies outside the memory object, or a pointer is null";
  return "a pointer is null, or a count does not fit its list";
}

std::string_view causeOfBadOperation(Function function) {
  if (function == Function::BuildProgram || function == Function::CompileProgram)
    return "the program has kernels, or an earlier build is still under way";
  if (function == Function::SetUserEventStatus)
    return "the event's status has been set before";
  if (signatureOf(function).enqueues)
    return "a CL_MEM_HOST_* flag forbids it, or the device lacks the feature";
  return "the device lacks the feature";
}

} // namespace

std::string_view likelyCause(Function function, cl_int status) {
  switch (status) {
  case CL_INVALID_VALUE: return causeOfBadValue(function);
  case CL_INVALID_OPERATION: return causeOfBadOperation(function);
  case CL_PLATFORM_NOT_FOUND_KHR: return "no driver is registered; see lockstep doctor";
  case CL_DEVICE_NOT_FOUND: return "the platform has no device of that type";
  case CL_DEVICE_NOT_AVAILABLE: return "another program holds the device";
  case CL_COMPILER_NOT_AVAILABLE:
  case CL_LINKER_NOT_AVAILABLE: return "the device takes only binaries";
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    return "the device is out of memory; drivers often allocate at the first use";
  case CL_OUT_OF_RESOURCES:
    return "a kernel has left its arrays, or needs too many registers or too much local memory";
  case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
  case CL_PROFILING_INFO_NOT_AVAILABLE:
    return "the command is not complete, or its queue lacks CL_QUEUE_PROFILING_ENABLE";
  case CL_MEM_COPY_OVERLAP: return "the source and the destination share bytes";
  case CL_IMAGE_FORMAT_MISMATCH: return "the two images have different formats";
  case CL_IMAGE_FORMAT_NOT_SUPPORTED:
  case CL_INVALID_IMAGE_FORMAT_DESCRIPTOR: return "see clGetSupportedImageFormats";
  case CL_BUILD_PROGRAM_FAILURE:
  case CL_COMPILE_PROGRAM_FAILURE:
  case CL_LINK_PROGRAM_FAILURE: return "the source has an error; see CL_PROGRAM_BUILD_LOG";
  case CL_MISALIGNED_SUB_BUFFER_OFFSET:
    return "the origin is no multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which counts bits";
  case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
    return "a command that it waits for has failed";
  case CL_KERNEL_ARG_INFO_NOT_AVAILABLE: return "the build lacked -cl-kernel-arg-info";
  case CL_INVALID_DEVICE_TYPE: return "the type is no CL_DEVICE_TYPE_* constant";
  case CL_INVALID_PLATFORM: return "the platform is null or was never set";
  case CL_INVALID_DEVICE: return "the device was never set, or is not in the context";
  case CL_INVALID_CONTEXT:
    return "it is null or released, or the objects are of different contexts";
  case CL_INVALID_QUEUE_PROPERTIES: return "the device lacks one of the properties";
  case CL_INVALID_COMMAND_QUEUE:
    return "it is null or released, or a kernel has crashed the device";
  case CL_INVALID_HOST_PTR:
    return "a host pointer and CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR must go together";
  case CL_INVALID_MEM_OBJECT:
    return function == Function::SetKernelArg
               ? "the value must be the address of a cl_mem, and that must be live"
               : "it is null, released or of another kind";
  case CL_INVALID_IMAGE_SIZE: return "a side is 0, or above the device's limit";
  case CL_INVALID_IMAGE_DESCRIPTOR: return "a field does not fit the type of image";
  case CL_INVALID_BINARY: return "it was built for another device or driver";
  case CL_INVALID_BUILD_OPTIONS:
  case CL_INVALID_COMPILER_OPTIONS:
  case CL_INVALID_LINKER_OPTIONS: return "this driver does not know one of them";
  case CL_INVALID_PROGRAM_EXECUTABLE: return "the program has not been built for this device";
  case CL_INVALID_KERNEL_NAME: return "the source has no such kernel, or a macro leaves it out";
  case CL_INVALID_KERNEL_DEFINITION: return "the kernel differs between the devices";
  case CL_INVALID_SAMPLER:
  case CL_INVALID_PROGRAM:
  case CL_INVALID_KERNEL:
  case CL_INVALID_EVENT: return "it is null, released or of another kind";
  case CL_INVALID_ARG_INDEX: return "the kernel has fewer arguments";
  case CL_INVALID_ARG_VALUE: return "only local memory takes a null value, and it takes no other";
  case CL_INVALID_ARG_SIZE:
    return "the size is not that of the parameter's type; a buffer takes sizeof(cl_mem)";
  case CL_INVALID_KERNEL_ARGS: return "an argument has not been set";
  case CL_INVALID_WORK_DIMENSION: return "a launch has 1 to 3 dimensions";
  case CL_INVALID_WORK_GROUP_SIZE:
    return "the local size does not divide the global size, exceeds CL_KERNEL_WORK_GROUP_SIZE or "
           "is "
           "not the one that the kernel requires";
  case CL_INVALID_WORK_ITEM_SIZE: return "a local size exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES";
  case CL_INVALID_GLOBAL_OFFSET: return "the offset takes the ids past the device's size_t";
  case CL_INVALID_EVENT_WAIT_LIST:
    return "the count does not fit the list, or an event is not live";
  case CL_INVALID_BUFFER_SIZE: return "the size is 0, or above CL_DEVICE_MAX_MEM_ALLOC_SIZE";
  case CL_INVALID_GLOBAL_WORK_SIZE: return "a global size is 0, or too large for the device";
  case CL_INVALID_PROPERTY:
    return "a property is unknown or repeated, or the list does not end in 0";
  default: return {};
  }
}

} // namespace lockstep::watch
